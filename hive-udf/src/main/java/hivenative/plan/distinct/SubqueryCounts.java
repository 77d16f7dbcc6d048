package hivenative.plan.distinct;

import hivenative.plan.Syntax;
import org.antlr.runtime.CommonToken;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * Respells {@code native_distinct_count(x)} inside a subquery expression as {@code count(DISTINCT
 * x)}. Where a correlated subquery matches no rows, Hive gives 0 only for a function named count,
 * and NULL for any other. The plan rewrite then makes the count native again.
 */
public final class SubqueryCounts {
  private SubqueryCounts() {}

  /** Leaves alone statements that store their own text, which a changed tree would corrupt. */
  public static void spellAsBuiltIn(ASTNode tree) {
    if (Syntax.contains(tree, SubqueryCounts::storesText)) {
      return;
    }
    for (ASTNode subquery : Syntax.find(tree, node -> Syntax.is(node, "TOK_SUBQUERY_EXPR"))) {
      for (ASTNode call : Syntax.find(subquery, SubqueryCounts::isOurCount)) {
        // New tokens: the old ones are shared with the statement's text.
        ASTNode name = (ASTNode) call.getChild(0);
        name.token = new CommonToken(name.getType(), "count");
        call.token = new CommonToken(tokenNumber("TOK_FUNCTIONDI"), "TOK_FUNCTIONDI");
      }
    }
  }

  private static boolean storesText(ASTNode node) {
    String token = node.getToken() == null ? null : node.getText();
    return token != null
        && token.matches("TOK_(CREATE|ALTER)_?(VIEW|MATERIALIZED_VIEW|SCHEDULED_QUERY).*");
  }

  private static boolean isOurCount(ASTNode node) {
    if (!Syntax.is(node, "TOK_FUNCTION")
        || node.getChildCount() < 2
        || Syntax.is((ASTNode) node.getChild(node.getChildCount() - 1), "TOK_WINDOWSPEC")
        || node.getChild(0).getType() != tokenNumber("Identifier")) {
      return false;
    }
    try {
      FunctionInfo function =
          FunctionRegistry.getFunctionInfo(node.getChild(0).getText().replace("`", ""));
      return function != null
          && function.getFunctionClass() != null
          && function.getFunctionClass().getName().equals("hivenative.DistinctCount");
    } catch (SemanticException e) {
      // Hive will report the name itself.
      return false;
    }
  }

  private static int tokenNumber(String name) {
    try {
      return HiveParser.class.getField(name).getInt(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
