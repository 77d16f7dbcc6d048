package hivenative.plan.topn;

import hivenative.compat.HiveApi;
import hivenative.operator.NativePackDesc;
import hivenative.operator.NativePackOperator;
import hivenative.operator.NativeUnpackOperator;
import hivenative.plan.BucketStage;
import hivenative.plan.Dag;
import hivenative.plan.Estimate;
import hivenative.plan.Operators;
import hivenative.plan.Settings;
import hivenative.plan.Shuffle;
import hivenative.plan.Sinks;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;

/**
 * With many groups, each task keeps rows of nearly all of them, and Hive would sort those many
 * times over. This stage brings a group's rows together first, and prunes them again.
 *
 * <pre>
 * prune ── pack ── sink ── (unpack ── prune ── Hive's sink) ── Hive's window
 * </pre>
 */
final class SecondPruning {
  /** Of {@code hivenative.reducer.keys}: the most rows for a task, and the fewest worth a stage. */
  private static final int TASK_SHARE = 8;

  private static final int WORTHWHILE_SHARE = 64;

  /** Tez merges the stage's tasks until each has about this much to read. */
  private static final long BYTES_PER_TASK = 64 << 20;

  /** Few enough groups in each that they stay in the processor's cache. */
  private static final int FEWEST_BUCKETS = 128;

  /** So that a task's open pieces are large enough to be worth a row each. */
  private static final int MOST_TASKS = 1024;

  private final Dag dag;
  private final Shuffle shuffle;
  private final Operator<?> sink;
  private final Pruning first;
  private final Estimate input;
  private final long rowsPerTask;
  private final long worthwhileRows;

  /** {@code sink} is the shuffle's only one, and {@code first} is yet to be installed before it. */
  SecondPruning(Dag dag, Settings settings, Shuffle shuffle, Operator<?> sink, Pruning first) {
    this.dag = dag;
    this.shuffle = shuffle;
    this.sink = sink;
    this.first = first;
    input = new Estimate(sink);
    rowsPerTask = Math.max(1, settings.keysPerReducer() / TASK_SHARE);
    worthwhileRows = settings.keysPerReducer() / WORTHWHILE_SHARE;
  }

  /** Only column statistics can tell. Where most rows survive, the stage is wasted work. */
  boolean isWorthwhile() {
    if (!(sink instanceof VectorizationOperator) || input.rows() < 2 * rowsPerTask) {
      return false;
    }
    double kept = input.distinctValues(first.groupKeys()) * first.limit();
    return kept <= input.rows() / 4.0 && input.sentWith(kept) >= worthwhileRows;
  }

  /** Returns false, with the plan as it was, where the stage cannot be vectorized. */
  boolean install(Window window) throws Exception {
    long most = Math.min(dag.conf().getInt("hive.exec.reducers.max", 1009), MOST_TASKS);
    int tasks = (int) Math.max(1, Math.min(most, input.rows() / rowsPerTask));
    CompilationOpContext context = sink.getCompilationOpContext();
    BucketStage stage = new BucketStage(dag, context, tasks);
    if (stage.batches == null) {
      return false;
    }

    NativePackDesc unpacking = describe();
    unpacking.inputVectors =
        new int[] {stage.batches.getInputColumnIndex(Expressions.nameOf(stage.piece))};
    for (ExprNodeDesc column : first.held()) {
      unpacking.outputNames.add(Expressions.nameOf(column));
      unpacking.outputTypes.add(column.getTypeInfo());
    }
    ReduceSinkDesc toWindow = HiveApi.shallowCopy((ReduceSinkDesc) sink.getConf());
    toWindow.setVectorDesc(null);
    Operator<?> unpack = new NativeUnpackOperator(context, unpacking);
    Operator<?> movedSink = Sinks.after(unpack, unpacking, dag, sink, toWindow);
    stage.vertex.setReducer(unpack);
    Pruning second = window.before(toWindow);
    second.prepare(dag, movedSink);
    second.install(stage.vertex);

    NativePackDesc packing = describePacking(tasks);
    Operator<?> pack = new NativePackOperator(context, packing);
    Sinks.after(pack, packing, dag, sink, stage.sinkFor(packing));
    BaseWork producer = shuffle.producers.get(0);
    Operators.replace(producer, sink, pack);
    letTezMergeTasks(shuffle.insert(stage.vertex, false), tasks);
    return true;
  }

  private NativePackDesc describe() {
    NativePackDesc plan = new NativePackDesc();
    first.held().forEach(each -> plan.packedTypes.add(Pruning.typeOfVector(each.getTypeInfo())));
    return plan;
  }

  private NativePackDesc describePacking(int tasks) throws Exception {
    NativePackDesc plan = describe();
    plan.buckets = tasks * ((FEWEST_BUCKETS + tasks - 1) / tasks);
    first.groupKeys().forEach(key -> plan.keyTypes.add(key.getTypeInfo()));
    List<ExprNodeDesc> inputs = new ArrayList<>(first.groupKeys());
    inputs.addAll(first.held());
    VectorizationContext batches = ((VectorizationOperator) sink).getInputVectorizationContext();
    plan.inputVectors = new int[inputs.size()];
    for (int i = 0; i < inputs.size(); i++) {
      plan.inputVectors[i] = batches.getInputColumnIndex(Expressions.nameOf(inputs.get(i)));
    }
    return plan;
  }

  /** How much the first pruning leaves is known only once it runs. */
  private void letTezMergeTasks(TezEdgeProperty edge, int tasks) {
    if (HiveApi.has(edge, "getMinSrcFraction")) {
      HiveApi.call(edge, "setAutoReduce", dag.conf(), true, 1, tasks, BYTES_PER_TASK, 0.25f, 0.75f);
    } else {
      HiveApi.call(edge, "setAutoReduce", dag.conf(), true, 1, tasks, BYTES_PER_TASK);
    }
  }
}
