package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.plan.Declined;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount.GenericUDAFCountEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;

/** What an aggregate of a GROUP BY is to the rewrite. */
enum Aggregate {
  /** {@code count(DISTINCT …)}. */
  BUILT_IN_DISTINCT,
  /** {@code native_distinct_count}. */
  OUR_DISTINCT,
  /** {@code native_set}. It needs a group's keys in one place, so it rules out buckets. */
  OUR_SET,
  /** {@code count(*)} and {@code count(x)}, which the kernel does on the way. */
  PLAIN_COUNT,
  /** Left to Hive's own operator. */
  OTHER;

  static final String OUR_NAME = "native_distinct_count";

  /** By class name: in a union, Hive's copy of a plan may hold another session's classes. */
  static Aggregate of(AggregationDesc desc) {
    String evaluator = desc.getGenericUDAFEvaluator().getClass().getName();
    if (evaluator.equals("hivenative.aggregate.DistinctCountEvaluator")) {
      return OUR_DISTINCT;
    }
    if (evaluator.equals("hivenative.sets.SetOfEvaluator") && !desc.getDistinct()) {
      return OUR_SET;
    }
    if (evaluator.equals(GenericUDAFCountEvaluator.class.getName())) {
      return desc.getDistinct() ? BUILT_IN_DISTINCT : PLAIN_COUNT;
    }
    return OTHER;
  }

  static List<Aggregate> allOf(List<AggregationDesc> descs) throws Declined {
    List<Aggregate> kinds = new ArrayList<>();
    for (AggregationDesc desc : descs) {
      Declined.unless(
          of(desc) != OTHER || !desc.getDistinct(),
          desc.getGenericUDAFName() + "(DISTINCT) stands beside it");
      kinds.add(of(desc));
    }
    return kinds;
  }

  boolean isDistinct() {
    return this == BUILT_IN_DISTINCT || this == OUR_DISTINCT || this == OUR_SET;
  }

  /** What EXPLAIN and the log call one that we run. */
  String displayName() {
    return this == OUR_SET ? "native_set" : isDistinct() ? OUR_NAME : "count";
  }

  static List<ExprNodeDesc> parametersOf(AggregationDesc desc) {
    return HiveApi.list(desc, "getParameters");
  }

  /** Through setters, since the constructor's signature differs by version. */
  static AggregationDesc describe(
      String name, GenericUDAFEvaluator evaluator, ExprNodeDesc parameter, Mode mode) {
    AggregationDesc desc = new AggregationDesc();
    desc.setGenericUDAFName(name);
    desc.setGenericUDAFEvaluator(evaluator);
    desc.setMode(mode);
    List<ExprNodeDesc> parameters = new ArrayList<>();
    if (parameter != null) {
      parameters.add(parameter);
    }
    HiveApi.call(desc, "setParameters", parameters);
    return desc;
  }

  /** Hive's count; {@code parameter} is null for {@code count(*)}. */
  static AggregationDesc count(ExprNodeDesc parameter, Mode mode) {
    return describe("count", new GenericUDAFCountEvaluator(), parameter, mode);
  }
}
