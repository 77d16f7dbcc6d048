package hivenative.plan.distinct;

import hivenative.plan.Estimate;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * Sizes the bucket stage from Hive's estimate of the input. Hive would size it from the rows that
 * we send, which are few and large.
 */
final class Parallelism {
  /** A long key counts as several, for its share of the shuffle. */
  private static final double ESTIMATED_BYTES_PER_KEY = 256;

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
    Estimate input = feed.input;
    double distinct = input.distinctValues(feed.keys) * input.distinctValues(arguments);
    return input.sentWith(distinct) * Math.max(1, input.bytesPerRow() / ESTIMATED_BYTES_PER_KEY);
  }
}
