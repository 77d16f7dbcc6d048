package hivenative.plan;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ColStatistics;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** What Hive expects of the rows that reach an operator, in all tasks together. */
public final class Estimate {
  /** A task removes repeats only among its own rows, of which it has at least this many. */
  private static final double ROWS_PER_TASK = 4_000_000;

  private final Statistics statistics;

  /** Of the operator's input. */
  public Estimate(Operator<?> operator) {
    Operator<?> parent = Operators.parentOf(operator);
    statistics = (parent == null ? operator : parent).getStatistics();
  }

  /** 0 where Hive has no estimate. */
  public long rows() {
    return statistics == null ? 0 : Math.max(0, statistics.getNumRows());
  }

  /** Hive's sizes are generous. */
  public double bytesPerRow() {
    return rows() == 0 ? 0 : (double) statistics.getDataSize() / rows();
  }

  /** How many rows all tasks send, if each sends at most this many. */
  public double sentWith(double rowsFromEach) {
    return Math.min(rows(), rowsFromEach * Math.max(1, rows() / ROWS_PER_TASK));
  }

  /** An upper bound from column statistics, or infinity without them. */
  public double distinctValues(List<ExprNodeDesc> expressions) {
    double product = 1;
    for (ExprNodeDesc expression : expressions) {
      if (expression instanceof ExprNodeConstantDesc) {
        continue;
      }
      ColStatistics column =
          expression instanceof ExprNodeColumnDesc
                  && statistics != null
                  && statistics.getColumnStatsState() != Statistics.State.NONE
              ? statistics.getColumnStatisticsFromColName(
                  ((ExprNodeColumnDesc) expression).getColumn())
              : null;
      boolean known = column != null && !column.isEstimated() && column.getCountDistint() > 0;
      product *= known ? column.getCountDistint() : Double.POSITIVE_INFINITY;
    }
    return product;
  }
}
