package hivenative.plan.distinct;

import hivenative.operator.NativeDistinctDesc;
import hivenative.operator.NativeDistinctOperator;
import hivenative.plan.Dag;
import hivenative.plan.Operators;
import hivenative.plan.Shuffle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContextRegion;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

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
    ReduceWork bucketStage =
        count.buckets == 0 ? null : new ReduceWork(dag.newVertexName("Reducer"));
    ReduceSinkDesc toBuckets = null;
    for (Feed feed : count.feeds) {
      Operator<?> head = Operators.withDesc(feed.vertex, feed.head());
      NativeDistinctDesc plan = describe(feed);
      plan.inputs.addAll(feed.keys);
      feed.arguments.forEach(plan.inputs::addAll);
      feed.complete(plan, head);
      if (bucketStage != null) {
        List<ExprNodeDesc> sent =
            Arrays.asList(
                addOutput(plan, "_bucket", TypeInfoFactory.intTypeInfo),
                addOutput(plan, "_piece", TypeInfoFactory.binaryTypeInfo));
        toBuckets = Sinks.toBuckets(sent, bucketStage.getName(), count.bucketReducers);
      }
      Operator<?> ours =
          operator(feed, plan, bucketStage != null ? toBuckets : toReducer(feed, plan));
      if (hasOthers) {
        Operators.link(ours, otherAggregates(feed, head));
      }
      Operators.replace(feed.vertex, head, ours);
    }
    if (bucketStage != null) {
      fill(bucketStage, toBuckets);
      count.shuffle.insert(bucketStage, hasOthers);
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
    VectorizationContext output =
        new VectorizationContext(
            "NativeDistinct",
            plan.outputNames,
            plan.outputTypes,
            new ArrayList<>(
                Collections.nCopies(plan.outputTypes.size(), DataTypePhysicalVariation.NONE)),
            dag.conf());
    Operator<?> ours = new NativeDistinctOperator(feed.hiveSink.getCompilationOpContext(), plan);
    Operators.link(ours, Sinks.operator(dag, feed.hiveSink, sink, output));
    plan.scratchTypes = output.getScratchColumnTypeNames();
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

  private void fill(ReduceWork stage, ReduceSinkDesc toBuckets) throws Exception {
    Feed feed = count.feeds.get(0);
    stage.setNumReduceTasks(count.bucketReducers);
    Shuffle.describeInput(stage, toBuckets);
    // Hive sets a vertex up for batches only if it can vectorize its operators, so one stands in.
    stage.setReducer(
        OperatorFactory.get(
            feed.hiveSink.getCompilationOpContext(), new LimitDesc(0), new RowSchema()));
    NativeDistinctDesc plan = describe(feed);
    plan.merges = true;
    plan.inputs.add(Sinks.column("KEY." + Sinks.valueName(0), TypeInfoFactory.intTypeInfo));
    plan.inputs.add(Sinks.column("VALUE." + Sinks.valueName(0), TypeInfoFactory.binaryTypeInfo));
    if (dag.vectorizer().vectorize(stage)) {
      RawFeed.readColumns(
          plan, ((VectorizationOperator) stage.getReducer()).getInputVectorizationContext());
    }
    stage.setReducer(operator(feed, plan, toReducer(feed, plan)));
  }
}
