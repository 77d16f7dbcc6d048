package hivenative.operator;

import java.util.ArrayList;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.plan.AbstractOperatorDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The plan of an operator that makes batches of its own for a vectorized sink. Plans have only
 * Hive's and the JDK's types: Kryo may resolve any class of ours to the copy of an earlier session.
 */
public abstract class SendingDesc extends AbstractOperatorDesc {
  private static final long serialVersionUID = 1L;

  public ArrayList<String> outputNames = new ArrayList<>();
  public ArrayList<TypeInfo> outputTypes = new ArrayList<>();

  /** The further columns in which the sink computes its expressions. */
  public String[] scratchTypes;

  public DataTypePhysicalVariation[] scratchVariations;

  SendingDesc() {}
}
