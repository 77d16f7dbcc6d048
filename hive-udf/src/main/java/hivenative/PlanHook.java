package hivenative;

import hivenative.plan.Statement;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.slf4j.LoggerFactory;

/**
 * The value for {@code hive.semantic.analyzer.hook}. It keeps our functions vectorized, and runs
 * unchanged queries natively. No failure of its own fails a query.
 */
public final class PlanHook extends AbstractSemanticAnalyzerHook {
  private Statement statement;

  @Override
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
    try {
      statement = new Statement(context.getConf());
      statement.beforePlanning(tree);
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(PlanHook.class).warn("hive-native left a statement alone", e);
    }
    return tree;
  }

  /** The list's element type differs between versions of Hive. */
  @Override
  @SuppressWarnings("rawtypes")
  public void postAnalyze(HiveSemanticAnalyzerHookContext context, List rootTasks) {
    Statement planned = statement;
    statement = null;
    if (planned != null) {
      planned.afterPlanning(rootTasks);
    }
  }
}
