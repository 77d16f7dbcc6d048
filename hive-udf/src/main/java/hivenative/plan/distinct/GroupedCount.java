package hivenative.plan.distinct;

import hivenative.aggregate.DistinctCountEvaluator;
import hivenative.aggregate.NullSkippingEvaluator;
import hivenative.compat.HiveApi;
import hivenative.plan.Dag;
import hivenative.plan.Declined;
import hivenative.plan.Operators;
import hivenative.plan.Settings;
import hivenative.plan.Shuffle;
import hivenative.plan.Sinks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * A GROUP BY with distinct counts that we can run natively: its reducer, and all that feeds it.
 *
 * <p>Hive's reducer stays last, with its keys, its order and all that follows it. It gets one value
 * for each aggregate: a set's partial to merge or, after a bucket stage, a number to add.
 */
final class GroupedCount {
  final Shuffle shuffle;
  final List<Feed> feeds = new ArrayList<>();
  final List<Aggregate> kinds;

  /** Both 0 without a bucket stage. */
  final int bucketReducers;

  final int buckets;

  private final GroupByDesc merging;
  private final List<AggregationDesc> aggregates;

  /** Only reads the plan. */
  GroupedCount(Dag dag, Settings settings, BaseWork vertex, ReduceWork reducer) throws Declined {
    merging = (GroupByDesc) reducer.getReducer().getConf();
    aggregates = HiveApi.list(merging, "getAggregators");
    kinds = Aggregate.allOf(aggregates);
    Declined.unless(
        isLast() || !kinds.contains(Aggregate.BUILT_IN_DISTINCT), "hive.groupby.skewindata is on");
    shuffle = new Shuffle(dag, vertex, reducer);
    for (BaseWork producer : shuffle.producers) {
      List<ReduceSinkDesc> sinks = shuffle.sinksIn(producer);
      Declined.unless(!sinks.isEmpty(), "its input is unusual");
      for (ReduceSinkDesc sink : sinks) {
        feeds.add(
            merging.getMode() == GroupByDesc.Mode.COMPLETE
                ? new RawFeed(producer, sink, merging)
                : new AggregatedFeed(producer, sink, merging));
      }
    }
    boolean exactGroups = true;
    for (ExprNodeDesc key : feeds.get(0).keys) {
      TypeInfo type = key.getTypeInfo();
      Declined.unless(
          type instanceof PrimitiveTypeInfo && !type.getTypeName().matches("void|timestamp with.*"),
          "a group key is of type " + type.getTypeName());
      // Hive may join 0.0 and -0.0, and adding their counts would then count a key twice.
      exactGroups &= !type.getTypeName().matches("float|double");
    }
    Parallelism parallelism = new Parallelism(dag.conf(), settings.keysPerReducer(), feeds, kinds);
    boolean divisible = isLast() && exactGroups && !kinds.contains(Aggregate.OUR_SET);
    bucketReducers = divisible ? parallelism.reducers : 0;
    buckets = bucketReducers == 0 ? 0 : parallelism.buckets;
  }

  /** The name of the n-th result of the GROUP BY that computes the other aggregates. */
  static String otherName(int position) {
    return "_other" + position;
  }

  private boolean isLast() {
    return merging.getMode() == GroupByDesc.Mode.MERGEPARTIAL
        || merging.getMode() == GroupByDesc.Mode.COMPLETE;
  }

  /** The type of the value that the reducer gets for an aggregate. */
  TypeInfo sentType(int aggregate) {
    Aggregate kind = kinds.get(aggregate);
    if (kind == Aggregate.OTHER) {
      return Aggregate.parametersOf(aggregates.get(aggregate)).get(0).getTypeInfo();
    }
    return kind.isDistinct() && buckets == 0
        ? TypeInfoFactory.binaryTypeInfo
        : TypeInfoFactory.longTypeInfo;
  }

  /** An aggregate as EXPLAIN shows it in our operator. */
  String text(int aggregate, Feed feed) {
    return feed.arguments.get(aggregate).stream()
        .map(ExprNodeDesc::getExprString)
        .collect(Collectors.joining(", ", kinds.get(aggregate).displayName() + "(", ")"));
  }

  /** Changes the reducer, and leaves the feeds as Hive's vectorizer can take them. */
  void prepare(Dag dag) throws Exception {
    List<AggregationDesc> merges = new ArrayList<>();
    List<ExprNodeDesc> values = new ArrayList<>();
    for (int i = 0; i < kinds.size(); i++) {
      values.add(Sinks.column("VALUE." + Sinks.valueName(i), sentType(i)));
      merges.add(mergeOf(i, values.get(i)));
    }
    GroupByDesc changed = HiveApi.shallowCopy(merging);
    HiveApi.call(changed, "setAggregators", merges);
    changed.setDistinct(false);
    if (isLast()) {
      changed.setMode(GroupByDesc.Mode.MERGEPARTIAL);
    }
    Operator<?> root = shuffle.reducer.getReducer();
    Operators.setDesc(root, changed);
    Feed first = feeds.get(0);
    shuffle.carry(Sinks.like(first.sink, first.sinkKeys, first.partitioning, values));
    dag.vectorizer().retry(shuffle.consumer);
    for (Feed feed : feeds) {
      feed.prepare();
      dag.vectorizer().retry(feed.vertex);
      // Hive counts nested values in rows. Its vectorized Parquet reader gives different ones.
      if (feed.arguments.stream()
          .flatMap(List::stream)
          .anyMatch(argument -> !(argument.getTypeInfo() instanceof PrimitiveTypeInfo))) {
        dag.vectorizer().keepRows(feed.vertex);
      }
    }
  }

  private AggregationDesc mergeOf(int aggregate, ExprNodeDesc value) {
    AggregationDesc original = aggregates.get(aggregate);
    Mode mode = isLast() ? Mode.FINAL : original.getMode();
    if (kinds.get(aggregate) == Aggregate.OUR_SET) {
      return Aggregate.describe(
          original.getGenericUDAFName(), original.getGenericUDAFEvaluator(), value, mode);
    }
    if (kinds.get(aggregate) != Aggregate.OTHER) {
      return value.getTypeInfo().equals(TypeInfoFactory.binaryTypeInfo)
          ? Aggregate.describe(Aggregate.OUR_NAME, new DistinctCountEvaluator(), value, mode)
          : Aggregate.count(value, mode);
    }
    // Hive's vectorized aggregates are all known to skip a NULL partial, and so are ours.
    if (original.getGenericUDAFEvaluator().getClass().isAnnotationPresent(VectorizedUDAFs.class)) {
      AggregationDesc copy = HiveApi.shallowCopy(original);
      HiveApi.call(copy, "setParameters", new ArrayList<>(Collections.singleton(value)));
      return copy;
    }
    return Aggregate.describe(
        original.getGenericUDAFName(), new NullSkippingEvaluator(original), value, mode);
  }
}
