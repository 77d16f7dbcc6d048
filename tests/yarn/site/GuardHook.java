import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** A hook that a site had before ours. It refuses any statement that holds a certain word. */
public final class GuardHook extends AbstractSemanticAnalyzerHook {
  @Override
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree)
      throws SemanticException {
    if (tree.toStringTree().contains("forbidden")) {
      throw new SemanticException("refused by the site's hook");
    }
    return tree;
  }
}
