package hivenative.plan.distinct;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.ColStatistics;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;

/**
 * Sizes the bucket stage from Hive's estimate of the input. Hive would size it from the rows that
 * we send, which are few and large.
 */
final class Parallelism {
  /** A long key counts as several, for its share of the shuffle. Hive's sizes are generous. */
  private static final double ESTIMATED_BYTES_PER_KEY = 256;

  /** Tasks remove repeats only among their own rows, of which they have at least this many. */
  private static final double ROWS_PER_TASK = 4_000_000;

  /** So that a bucket fits the smallest budget, and usually the processor's cache. */
  private static final int BUCKETS_PER_REDUCER = 128;

  /** More would make each piece too small to be worth a row. */
  private static final int MOST_BUCKETS = 8192;

  /** 0 for no bucket stage. */
  final int reducers;

  final int buckets;

  Parallelism(Configuration conf, long perReducer, List<Feed> feeds, List<Aggregate> kinds) {
    double keys = 0;
    for (Feed feed : feeds) {
      for (int i = 0; i < kinds.size(); i++) {
        keys += kinds.get(i).isDistinct() ? keysSent(feed, feed.arguments.get(i)) : 0;
      }
    }
    int most = Math.min(conf.getInt("hive.exec.reducers.max", 1009), MOST_BUCKETS);
    int chosen = Math.min(conf.getInt("mapreduce.job.reduces", -1), MOST_BUCKETS);
    int derived = (int) Math.min(most, Math.ceil(keys / perReducer));
    reducers = keys <= perReducer ? 0 : chosen > 0 ? chosen : Math.max(1, derived);
    // A multiple of the reducers, so that each gets the same number.
    buckets = reducers == 0 ? 0 : reducers * Math.min(BUCKETS_PER_REDUCER, MOST_BUCKETS / reducers);
  }

  private static double keysSent(Feed feed, List<ExprNodeDesc> arguments) {
    Statistics input = feed.input;
    if (input == null || input.getNumRows() <= 0) {
      return 0;
    }
    double rows = input.getNumRows();
    double distinct = distinctValues(input, feed.keys) * distinctValues(input, arguments);
    double length = Math.max(1, input.getDataSize() / rows / ESTIMATED_BYTES_PER_KEY);
    return Math.min(rows, distinct * Math.max(1, rows / ROWS_PER_TASK)) * length;
  }

  /** An upper bound from column statistics, or infinity without them. */
  private static double distinctValues(Statistics input, List<ExprNodeDesc> expressions) {
    double product = 1;
    for (ExprNodeDesc expression : expressions) {
      if (expression instanceof ExprNodeConstantDesc) {
        continue;
      }
      ColStatistics column =
          expression instanceof ExprNodeColumnDesc
                  && input.getColumnStatsState() == Statistics.State.COMPLETE
              ? input.getColumnStatisticsFromColName(((ExprNodeColumnDesc) expression).getColumn())
              : null;
      boolean known = column != null && column.getCountDistint() > 0;
      product *= known ? column.getCountDistint() : Double.POSITIVE_INFINITY;
    }
    return product;
  }
}
