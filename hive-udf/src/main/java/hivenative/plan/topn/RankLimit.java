package hivenative.plan.topn;

import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.UDFToDouble;
import org.apache.hadoop.hive.ql.udf.UDFToLong;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;

/** Finds the highest rank that a filter can let through. */
final class RankLimit {
  /** What a filter gives that may let any rank through. */
  static final int NONE = Integer.MAX_VALUE;

  private RankLimit() {}

  /** {@code rank} names a column of the filter's input. */
  static int of(ExprNodeDesc predicate, String rank) {
    GenericUDF function = Expressions.functionOf(predicate);
    List<ExprNodeDesc> operands = predicate.getChildren();
    if (function instanceof GenericUDFOPAnd) {
      return operands.stream().mapToInt(each -> of(each, rank)).min().orElse(NONE);
    }
    if (function instanceof GenericUDFOPOr) {
      return operands.stream().mapToInt(each -> of(each, rank)).max().orElse(NONE);
    }
    if (function instanceof GenericUDFIn && isRank(operands.get(0), rank)) {
      return operands.stream().skip(1).mapToInt(each -> upTo(each, true)).max().orElse(NONE);
    }
    if (function instanceof GenericUDFBetween) {
      // The first operand is true for NOT BETWEEN.
      return Boolean.FALSE.equals(valueOf(operands.get(0))) && isRank(operands.get(1), rank)
          ? upTo(operands.get(3), true)
          : NONE;
    }
    boolean equal = function instanceof GenericUDFOPEqual;
    boolean atMost = equal || function instanceof GenericUDFOPEqualOrLessThan;
    if ((atMost || function instanceof GenericUDFOPLessThan) && isRank(operands.get(0), rank)) {
      return upTo(operands.get(1), atMost);
    }
    boolean atLeast = equal || function instanceof GenericUDFOPEqualOrGreaterThan;
    if ((atLeast || function instanceof GenericUDFOPGreaterThan) && isRank(operands.get(1), rank)) {
      return upTo(operands.get(0), atLeast);
    }
    return NONE;
  }

  /** Hive widens the rank to compare it with a BIGINT or a string. */
  private static boolean isRank(ExprNodeDesc operand, String rank) {
    GenericUDF function = Expressions.functionOf(operand);
    if (function instanceof GenericUDFBridge) {
      Class<?> cast = ((GenericUDFBridge) function).getUdfClass();
      return (cast == UDFToLong.class || cast == UDFToDouble.class)
          && isRank(operand.getChildren().get(0), rank);
    }
    return rank.equals(Expressions.nameOf(operand));
  }

  private static Object valueOf(ExprNodeDesc operand) {
    return operand instanceof ExprNodeConstantDesc
        ? ((ExprNodeConstantDesc) operand).getValue()
        : null;
  }

  private static int upTo(ExprNodeDesc operand, boolean inclusive) {
    Object value = valueOf(operand);
    if (!(value instanceof Number) || Double.isNaN(((Number) value).doubleValue())) {
      return NONE;
    }
    double bound = ((Number) value).doubleValue();
    // The cast saturates. Keeping one row serves a filter that lets none through.
    return Math.max(1, (int) (inclusive ? Math.floor(bound) : Math.ceil(bound) - 1));
  }
}
