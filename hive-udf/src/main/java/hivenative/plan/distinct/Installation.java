package hivenative.plan.distinct;

import hivenative.operator.NativeDistinctDesc;
import hivenative.operator.NativeDistinctOperator;
import hivenative.plan.BucketStage;
import hivenative.plan.Dag;
import hivenative.plan.Operators;
import hivenative.plan.Sinks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContextRegion;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Puts our operators into the plan of one prepared {@link GroupedCount}.
 *
 * <pre>
 * each feed:  collect ─┬─ sink ─────────────── (count buckets ── sink) ─┬─ Hive's reducer
 *                      └─ Hive's GROUP BY for other aggregates ── sink ─┘
 * </pre>
 */
final class Installation {
  private final Dag dag;
  private final GroupedCount count;
  private final boolean hasOthers;

  Installation(Dag dag, GroupedCount count) {
    this.dag = dag;
    this.count = count;
    hasOthers = count.kinds.contains(Aggregate.OTHER);
  }

  void run() throws Exception {
    CompilationOpContext context = count.feeds.get(0).hiveSink.getCompilationOpContext();
    BucketStage stage =
        count.buckets == 0 ? null : new BucketStage(dag, context, count.bucketReducers);
    for (Feed feed : count.feeds) {
      Operator<?> head = Operators.withDesc(feed.vertex, feed.head());
      NativeDistinctDesc plan = describe(feed);
      plan.inputs.addAll(feed.keys);
      feed.arguments.forEach(plan.inputs::addAll);
      feed.complete(plan, head);
      Operator<?> ours =
          operator(feed, plan, stage != null ? stage.sinkFor(plan) : toReducer(feed, plan));
      if (hasOthers) {
        Operators.link(ours, otherAggregates(feed, head));
      }
      Operators.replace(feed.vertex, head, ours);
    }
    if (stage != null) {
      fill(stage);
      count.shuffle.insert(stage.vertex, hasOthers);
    }
  }

  private NativeDistinctDesc describe(Feed feed) {
    NativeDistinctDesc plan = new NativeDistinctDesc();
    plan.buckets = count.buckets;
    plan.keys.addAll(feed.keys);
    int ours = count.kinds.size() - Collections.frequency(count.kinds, Aggregate.OTHER);
    plan.distinct = new boolean[ours];
    plan.argumentCounts = new int[ours];
    for (int i = 0; i < count.kinds.size(); i++) {
      if (count.kinds.get(i) != Aggregate.OTHER) {
        plan.distinct[plan.countTexts.size()] = count.kinds.get(i).isDistinct();
        plan.argumentCounts[plan.countTexts.size()] = feed.arguments.get(i).size();
        plan.countTexts.add(count.text(i, feed));
      }
    }
    plan.setStatistics(feed.sink.getStatistics());
    return plan;
  }

  private static ExprNodeDesc addOutput(NativeDistinctDesc plan, String name, TypeInfo type) {
    plan.outputNames.add(name);
    plan.outputTypes.add(type);
    return Sinks.column(name, type);
  }

  /** Gives the plan its output: keys, counts, and NULL for other aggregates. Returns their sink. */
  private ReduceSinkDesc toReducer(Feed feed, NativeDistinctDesc plan) {
    for (int i = 0; i < feed.keys.size(); i++) {
      addOutput(plan, feed.keyNames.get(i), feed.keys.get(i).getTypeInfo());
    }
    ExprNodeDesc[] values = new ExprNodeDesc[count.kinds.size()];
    for (boolean others : new boolean[] {false, true}) {
      for (int i = 0; i < values.length; i++) {
        if (count.kinds.get(i) == Aggregate.OTHER == others) {
          values[i] = addOutput(plan, (others ? "_null" : "_count") + i, count.sentType(i));
        }
      }
    }
    return Sinks.like(feed.sink, feed.sinkKeys, feed.partitioning, Arrays.asList(values));
  }

  private Operator<?> operator(Feed feed, NativeDistinctDesc plan, ReduceSinkDesc sink)
      throws Exception {
    Operator<?> ours = new NativeDistinctOperator(feed.hiveSink.getCompilationOpContext(), plan);
    Sinks.after(ours, plan, dag, feed.hiveSink, sink);
    return ours;
  }

  private Operator<?> otherAggregates(Feed feed, Operator<?> head) throws Exception {
    List<ExprNodeDesc> values = new ArrayList<>();
    for (int i = 0, other = 0; i < count.kinds.size(); i++) {
      values.add(
          count.kinds.get(i) == Aggregate.OTHER
              ? Sinks.column(GroupedCount.otherName(other++), count.sentType(i))
              : new ExprNodeConstantDesc(count.sentType(i), null));
    }
    Operator<?> groupBy = feed.otherAggregates(head);
    VectorizationContext output =
        groupBy instanceof VectorizationContextRegion
            ? ((VectorizationContextRegion) groupBy).getOutputVectorizationContext()
            : null;
    ReduceSinkDesc sink = Sinks.like(feed.sink, feed.sinkKeys, feed.partitioning, values);
    Operators.link(groupBy, Sinks.operator(dag, feed.hiveSink, sink, output));
    return groupBy;
  }

  private void fill(BucketStage stage) throws Exception {
    Feed feed = count.feeds.get(0);
    NativeDistinctDesc plan = describe(feed);
    plan.merges = true;
    plan.inputs.addAll(Arrays.asList(stage.bucket, stage.piece));
    if (stage.batches != null) {
      RawFeed.readColumns(plan, stage.batches);
    }
    stage.vertex.setReducer(operator(feed, plan, toReducer(feed, plan)));
  }
}
