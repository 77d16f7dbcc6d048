package hivenative;

import hivenative.aggregate.DistinctCountEvaluator;
import hivenative.aggregate.KeyAggregateResolver;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** {@code native_distinct_count}. */
@Description(
    name = "native_distinct_count",
    value = "_FUNC_(x[, y...]) - Counts the distinct rows in which no argument is NULL",
    extended =
        "Equal to count(DISTINCT x[, y...]), for every type, and with GROUP BY, CUBE and OVER.\n"
            + "Example:\n"
            + "  > SELECT day, _FUNC_(ip) FROM visits GROUP BY day;")
public final class DistinctCount extends KeyAggregateResolver {
  @Override
  protected GenericUDAFEvaluator evaluatorFor(TypeInfo[] keyTypes) {
    return new DistinctCountEvaluator();
  }
}
