package hivenative.operator;

import java.util.ArrayList;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The plan of a {@link NativePackOperator} or of a {@link NativeUnpackOperator}. */
@Explain(
    displayName = "Native Pack Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
public final class NativePackDesc extends SendingDesc {
  private static final long serialVersionUID = 1L;

  /** 0 for unpacking. */
  public int buckets;

  /** The keys that choose a row's bucket, and the columns that are packed. */
  public ArrayList<TypeInfo> keyTypes = new ArrayList<>();

  public ArrayList<TypeInfo> packedTypes = new ArrayList<>();

  /** Where those are in the input's batches, or else where the pieces are. */
  public int[] inputVectors;

  /** For EXPLAIN. */
  @Explain(
      displayName = "mode",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getModeString() {
    return buckets == 0 ? "unpack" : "pack into " + buckets + " buckets";
  }
}
