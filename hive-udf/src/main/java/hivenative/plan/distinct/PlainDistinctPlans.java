package hivenative.plan.distinct;

import hivenative.plan.Syntax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.parse.ASTNode;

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

  private static final Pattern IN_VIEW = Pattern.compile("(?i)\\bcount`?\\s*\\(\\s*distinct\\b");

  private PlainDistinctPlans() {}

  /** Does nothing where it is clear already that the count will be left to Hive. */
  public static void request(Configuration conf, ASTNode tree) {
    if (conf.getBoolean("hive.groupby.skewindata", false)
        || Syntax.contains(tree, PlainDistinctPlans::isOtherDistinctAggregate)
        || MaterializedViews.mayAnswer(conf, tree)) {
      return;
    }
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

  /** Whether a statement, or a view that it reads, spells out a count(DISTINCT). */
  public static boolean isMentioned(ASTNode tree, Collection<ReadEntity> inputs) {
    return Syntax.contains(tree, node -> Syntax.is(node, "TOK_FUNCTIONDI") && isCount(node))
        || inputs.stream()
            .map(input -> input.getTable() == null ? null : input.getTable().getViewExpandedText())
            .anyMatch(text -> text != null && IN_VIEW.matcher(text).find());
  }

  private static boolean isOtherDistinctAggregate(ASTNode node) {
    return Syntax.is(node, "TOK_FUNCTIONDI") && !isCount(node);
  }

  private static boolean isCount(ASTNode call) {
    return call.getChildCount() > 0
        && call.getChild(0).getText().replace("`", "").equalsIgnoreCase("count");
  }
}
