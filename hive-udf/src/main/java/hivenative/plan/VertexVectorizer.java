package hivenative.plan;

import hivenative.compat.HiveApi;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.optimizer.physical.Vectorizer;
import org.apache.hadoop.hive.ql.plan.AbstractOperatorDesc;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;

/**
 * Runs Hive's vectorizer a second time, on vertices that it refused because of our aggregates or
 * that a rewrite has changed. It accepts aggregates by name alone, so ours borrow a listed name.
 */
public final class VertexVectorizer {
  private static final String ENABLED = "hive.vectorized.execution.enabled";
  private static final String BORROWED_NAME = "max";

  private final Dag dag;
  private final Set<BaseWork> pending = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<BaseWork> keptAsRows = Collections.newSetFromMap(new IdentityHashMap<>());

  VertexVectorizer(Dag dag) {
    this.dag = dag;
  }

  /** Asks for another try on a vertex, before any operator of ours is installed. */
  public void retry(BaseWork vertex) {
    pending.add(vertex);
  }

  /** Rules a try out, whoever asks for it. */
  public void keepRows(BaseWork vertex) {
    keptAsRows.add(vertex);
  }

  void vectorizePending(Report report) throws Exception {
    for (BaseWork vertex : dag.vertices()) {
      if (keptAsRows.contains(vertex)) {
        continue;
      }
      boolean hasOurs = !vertex.getVectorMode() && !ourAggregatesIn(vertex).isEmpty();
      if ((hasOurs || pending.contains(vertex)) && vectorize(vertex) && !pending.contains(vertex)) {
        report.add("vectorized " + vertex.getName());
      }
    }
  }

  /** Whether the vertex is vectorized afterwards. If not, EXPLAIN VECTORIZATION says why. */
  public boolean vectorize(BaseWork vertex) throws Exception {
    boolean possible =
        vertex instanceof MapWork ? !maySpillDecimals(vertex) : vertex instanceof ReduceWork;
    if (vertex.getVectorMode() || !possible || !dag.conf().getBoolean(ENABLED, false)) {
      return vertex.getVectorMode();
    }
    dag.willChange();
    if (vertex instanceof MapWork) {
      // The vectorizer skips partitions that it has seen, and would then read no columns.
      Map<?, PartitionDesc> partitions = HiveApi.call(vertex, "getPathToPartitionInfo");
      partitions.values().forEach(partition -> partition.setVectorPartitionDesc(null));
    }
    Map<AggregationDesc, String> names = new IdentityHashMap<>();
    ourAggregatesIn(vertex).forEach(ours -> names.put(ours, ours.getGenericUDAFName()));
    try {
      names.keySet().forEach(ours -> ours.setGenericUDAFName(BORROWED_NAME));
      vertex.setNotVectorizedReason(null);
      run(vertex);
    } finally {
      names.forEach(AggregationDesc::setGenericUDAFName);
    }
    return vertex.getVectorMode();
  }

  /** The vectorized form of an operator that is linked to nothing yet, in any kind of vertex. */
  public Operator<?> vectorize(Operator<?> operator, VectorizationContext input) throws Exception {
    HiveConf conf = dag.conf();
    String enabled = conf.get(ENABLED);
    Vectorizer vectorizer;
    try {
      conf.setBoolean(ENABLED, true);
      vectorizer = run(null);
    } finally {
      conf.set(ENABLED, enabled);
    }
    vectorizer.testSetCurrentBaseWork(new ReduceWork("scratch"));
    Operator<?> vectorized =
        HiveApi.call(vectorizer, "validateAndVectorizeOperator", operator, input, true, true, null);
    ((AbstractOperatorDesc) vectorized.getConf())
        .setVectorDesc(((VectorizationOperator) vectorized).getVectorDesc());
    return vectorized;
  }

  /** With no vertex, only has the vectorizer read its settings. */
  @SuppressWarnings({"rawtypes", "unchecked"}) // The list's element type differs by version.
  private Vectorizer run(BaseWork vertex) throws Exception {
    TezWork alone = new TezWork("hivenative", dag.conf());
    if (vertex != null) {
      alone.add(vertex);
    }
    TezTask task = new TezTask();
    task.setWork(alone);
    List tasks = new ArrayList<>(Collections.singleton(task));
    Vectorizer vectorizer = new Vectorizer();
    vectorizer.resolve(new PhysicalContext(dag.conf(), null, new Context(dag.conf()), tasks, null));
    return vectorizer;
  }

  /** Hive 3.1's vectorized map join fails when it reads back small DECIMALs that it has spilled. */
  private static boolean maySpillDecimals(BaseWork vertex) {
    boolean spills = false;
    boolean decimals = false;
    for (Operator<?> operator : Operators.allIn(vertex)) {
      spills |=
          operator.getConf() instanceof MapJoinDesc
              && ((MapJoinDesc) operator.getConf()).isHybridHashJoin();
      decimals |=
          operator.getSchema() != null
              && HiveApi.<ColumnInfo>list(operator.getSchema(), "getSignature").stream()
                  .anyMatch(column -> column.getType() instanceof DecimalTypeInfo);
    }
    return spills && decimals;
  }

  /** Hive's vectorized GROUP BY holds the results of 1,024 groups at once, whatever their size. */
  private static boolean mayFillHeap(AggregationDesc aggregate, Operator<?> groupBy) {
    String evaluator = aggregate.getGenericUDAFEvaluator().getClass().getName();
    boolean sendsPartials = aggregate.getMode().name().startsWith("PARTIAL");
    boolean givesSets =
        evaluator.startsWith("hivenative.sets.")
            || (sendsPartials && evaluator.endsWith(".DistinctCountEvaluator"));
    return givesSets && !HiveApi.list(groupBy.getConf(), "getKeys").isEmpty();
  }

  /** By class name: in a union, Hive's copy of a plan may hold another session's classes. */
  private static List<AggregationDesc> ourAggregatesIn(BaseWork vertex) {
    List<AggregationDesc> ours = new ArrayList<>();
    for (Operator<?> operator : Operators.allIn(vertex)) {
      if (operator.getConf() instanceof GroupByDesc) {
        for (AggregationDesc each :
            HiveApi.<AggregationDesc>list(operator.getConf(), "getAggregators")) {
          Class<?> evaluator = each.getGenericUDAFEvaluator().getClass();
          if (evaluator.getName().startsWith("hivenative.")
              && !mayFillHeap(each, operator)
              && evaluator.isAnnotationPresent(VectorizedUDAFs.class)) {
            ours.add(each);
          }
        }
      }
    }
    return ours;
  }
}
