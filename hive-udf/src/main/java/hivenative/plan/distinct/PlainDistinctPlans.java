package hivenative.plan.distinct;

import hivenative.plan.Declined;
import hivenative.plan.Syntax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseException;

/**
 * Turns off, while one statement is planned, Hive's two rewrites of count(DISTINCT). Both turn it
 * into other operators, in many shapes; without them there is one shape to recognise. Neither
 * touches any other kind of query.
 */
public final class PlainDistinctPlans {
  private static final List<String> HIVE_REWRITES =
      Arrays.asList("hive.optimize.distinct.rewrite", "hive.optimize.countdistinct");

  /**
   * Lists what was turned off. It is kept with the settings because Hive does not call the hook
   * again after an error, and an embedded driver hands the same settings to the next statement.
   */
  private static final String TURNED_OFF = "hivenative.internal.turned.off";

  private PlainDistinctPlans() {}

  /**
   * Whether the statement has a count(DISTINCT) for us. Declines where Hive's rewrites must stay
   * on, because the count is left to Hive or because they decide the answer.
   */
  public static boolean areWanted(Configuration conf, ASTNode tree)
      throws Declined, HiveException, ParseException {
    StatementText text = new StatementText(tree);
    if (!text.contains(PlainDistinctPlans::isDistinctCount)) {
      return false;
    }
    Declined.unless(
        !conf.getBoolean("hive.groupby.skewindata", false), "hive.groupby.skewindata is on");
    Declined.unless(
        !text.contains(node -> Syntax.is(node, "TOK_FUNCTIONDI") && !isDistinctCount(node)),
        "another DISTINCT aggregate stands beside it");
    Declined.unless(
        !text.contains(PlainDistinctPlans::countsRowsWithNulls),
        "beside another, Hive's count of several columns includes rows with NULLs");
    Declined.unless(!MaterializedViews.mayAnswer(conf, text), "a materialized view may answer it");
    return true;
  }

  /** Turns Hive's rewrites off. */
  public static void request(Configuration conf) {
    List<String> turnedOff = new ArrayList<>();
    for (String rewrite : HIVE_REWRITES) {
      if (conf.getBoolean(rewrite, false)) {
        conf.setBoolean(rewrite, false);
        turnedOff.add(rewrite);
      }
    }
    conf.set(TURNED_OFF, String.join(",", turnedOff));
  }

  /** Undoes {@link #request}, if it is not undone yet. */
  public static void restore(Configuration conf) {
    for (String rewrite : HIVE_REWRITES) {
      if (conf.getStringCollection(TURNED_OFF).contains(rewrite)) {
        conf.setBoolean(rewrite, true);
      }
    }
    conf.unset(TURNED_OFF);
  }

  /**
   * Alone, count(DISTINCT a, b) skips a row with a NULL. Hive's rewrite of several counts in one
   * SELECT keeps it, and jobs must not see their numbers change.
   */
  private static boolean countsRowsWithNulls(ASTNode node) {
    if (!Syntax.is(node, "TOK_INSERT")) {
      return false;
    }
    List<ASTNode> counts = Syntax.find(node, PlainDistinctPlans::isDistinctCount);
    return counts.stream().anyMatch(count -> count.getChildCount() > 2)
        && counts.stream().map(ASTNode::toStringTree).distinct().count() > 1;
  }

  private static boolean isDistinctCount(ASTNode node) {
    return Syntax.is(node, "TOK_FUNCTIONDI")
        && node.getChildCount() > 0
        && node.getChild(0).getText().replace("`", "").equalsIgnoreCase("count");
  }
}
