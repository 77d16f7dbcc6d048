package hivenative.topn;

import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Checks the constant arguments of a top-N function when its query is compiled. */
public final class Arguments {
  private final String function;
  private final ObjectInspector[] inspectors;

  /** {@code usage} is the call with its arguments' names. */
  public Arguments(String usage, ObjectInspector[] inspectors, int fewest, int most)
      throws UDFArgumentException {
    if (inspectors.length < fewest || inspectors.length > most) {
      throw new UDFArgumentLengthException("the call is " + usage);
    }
    function = usage.substring(0, usage.indexOf('('));
    this.inspectors = inspectors.clone();
  }

  /** No array is longer than the largest INT, so that stands for any larger n. */
  public int n(int position) throws UDFArgumentException {
    String n = constant(position, "tinyint|smallint|int|bigint");
    if (n == null || Long.parseLong(n) < 1) {
      throw refusal(position, "n must be a constant integer, 1 or more");
    }
    return (int) Math.min(Long.parseLong(n), Integer.MAX_VALUE);
  }

  /** An order text that is valid for this type of value. */
  public String order(int position, TypeInfo valueType) throws UDFArgumentException {
    String order = text(position);
    if (order == null) {
      throw refusal(position, "order must be a constant string");
    }
    try {
      new Layout(valueType, order);
    } catch (IllegalArgumentException e) {
      throw refusal(position, e.getMessage());
    }
    return order;
  }

  /** The default where the call is too short to give one. */
  public Ties ties(int position) throws UDFArgumentException {
    Ties ties = position < inspectors.length ? Ties.named(text(position)) : Ties.ROW_NUMBER;
    if (ties == null) {
      throw refusal(position, "ties must be the constant 'row_number', 'rank' or 'dense_rank'");
    }
    return ties;
  }

  /** Names the function and the argument. */
  public UDFArgumentException refusal(int position, String problem) {
    return new UDFArgumentTypeException(position, function + ": " + problem);
  }

  private String text(int position) {
    return constant(position, "string|(var)?char.*");
  }

  /** Null for anything but a constant of one of these types. */
  private String constant(int position, String types) {
    ObjectInspector argument = inspectors[position];
    Object value =
        argument instanceof ConstantObjectInspector && argument.getTypeName().matches(types)
            ? ((ConstantObjectInspector) argument).getWritableConstantValue()
            : null;
    return value == null ? null : value.toString();
  }
}
