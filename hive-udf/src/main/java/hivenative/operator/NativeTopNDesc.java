package hivenative.operator;

import java.util.ArrayList;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.plan.AbstractOperatorDesc;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The plan of a {@link NativeTopNOperator}. Its fields have only Hive's and the JDK's types: Kryo
 * may resolve any class of ours to the copy of an earlier session.
 */
@Explain(
    displayName = "Native Top N Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
public final class NativeTopNDesc extends AbstractOperatorDesc {
  private static final long serialVersionUID = 1L;

  public int[] shape;

  /** The highest rank that is kept, and Hive's estimate of all tasks' rows; 0 without one. */
  public int limit;

  public long expectedRows;

  /** The kernel's columns: the keys of the group and of the order, then the payload. */
  public ArrayList<ExprNodeDesc> inputs = new ArrayList<>();

  public ArrayList<TypeInfo> inputTypes = new ArrayList<>();
  public int keyCount;

  /** The columns that the child reads, and for each the input that gives it back. */
  public ArrayList<String> heldNames = new ArrayList<>();

  public int[] heldInputs;

  /** In a vectorized vertex: where the held columns are in its batches, and where the others. */
  public int[] heldVectors;

  public int[] otherVectors;

  /**
   * Keys are computed in a batch of our own, with the held columns and then these scratch columns,
   * since Hive has settled how many the vertex has.
   */
  public VectorExpression[] keyExpressions;

  public String[] scratchTypes;
  public DataTypePhysicalVariation[] scratchVariations;
  public int[] inputVectors;

  public String keptText;
  public String partitionText;
  public String orderText;

  /** For EXPLAIN. */
  @Explain(
      displayName = "keeps",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getKeptString() {
    return keptText;
  }

  /** For EXPLAIN. */
  @Explain(
      displayName = "partition by",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getPartitionString() {
    return partitionText.isEmpty() ? null : partitionText;
  }

  /** For EXPLAIN. */
  @Explain(
      displayName = "order by",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getOrderString() {
    return orderText.isEmpty() ? null : orderText;
  }

  /** For EXPLAIN. */
  @Explain(displayName = "vectorized")
  public boolean isVectorized() {
    return heldVectors != null;
  }
}
