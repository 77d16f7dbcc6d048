package hivenative.operator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * The plan of a {@link NativeDistinctOperator}. Its output is the kernel's columns, then others
 * that are always NULL.
 */
@Explain(
    displayName = "Native Distinct Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
public final class NativeDistinctDesc extends SendingDesc {
  private static final long serialVersionUID = 1L;

  /** The bucket stage if set, and otherwise the map side. */
  public boolean merges;

  /** 0 where the map side sends its partials straight to Hive's own reducer. */
  public int buckets;

  /** The group keys. With grouping sets, the last is the set's id. */
  public ArrayList<ExprNodeDesc> keys = new ArrayList<>();

  /** Hive's bit masks of the keys that each grouping set leaves out; null for plain GROUP BY. */
  public long[] groupingSets;

  /** Whether a task with no input still sends the group of the grand total. */
  public boolean sendsEmptyTotal;

  /** For each count: whether it is distinct, how many arguments it has, and its text. */
  public boolean[] distinct;

  public int[] argumentCounts;
  public ArrayList<String> countTexts = new ArrayList<>();

  /** What the kernel reads: keys and arguments, or a bucket and a piece. */
  public ArrayList<ExprNodeDesc> inputs = new ArrayList<>();

  /** In a vectorized vertex: what to evaluate, in this order, and where each input then is. */
  public VectorExpression[] vectorExpressions;

  public int[] inputVectors;

  /** For EXPLAIN. */
  @Explain(
      displayName = "aggregations",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public List<String> getAggregations() {
    return countTexts;
  }

  /** For EXPLAIN. */
  @Explain(
      displayName = "keys",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getKeyString() {
    return keys.isEmpty()
        ? null
        : keys.stream().map(ExprNodeDesc::getExprString).collect(Collectors.joining(", "));
  }

  /** For EXPLAIN. */
  @Explain(
      displayName = "mode",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getModeString() {
    return merges
        ? "count buckets"
        : buckets > 0 ? "collect into " + buckets + " buckets" : "collect";
  }

  /** For EXPLAIN. */
  @Explain(displayName = "vectorized")
  public boolean isVectorized() {
    return inputVectors != null;
  }
}
