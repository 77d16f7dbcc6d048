package hivenative.plan.topn;

import hivenative.compat.HiveApi;
import hivenative.plan.Dag;
import hivenative.plan.Declined;
import hivenative.plan.Operators;
import hivenative.plan.Report;
import hivenative.topn.MapSideEvaluator;
import hivenative.topn.SortKey;
import hivenative.topn.Ties;
import hivenative.topn.TopNEvaluator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;

/**
 * Speeds up the map side of {@code native_top_n}. Hive vectorizes an aggregate of one argument, so
 * it is shown only the first of the value's fields, and the others are put back afterwards.
 */
public final class TopNCalls {
  private final Dag dag;
  private final Report report;

  /** For each call: its arguments, all plain columns. */
  private final Map<GenericUDAFEvaluator, List<ExprNodeDesc>> arguments = new IdentityHashMap<>();

  /** Call {@link #prepare}, then run the vectorizer, then call {@link #install}. */
  public TopNCalls(Dag dag, Report report) {
    this.dag = dag;
    this.report = report;
  }

  private static List<AggregationDesc> aggregatesOf(Operator<?> operator) {
    return operator.getConf() instanceof GroupByDesc
        ? HiveApi.list(operator.getConf(), "getAggregators")
        : Collections.emptyList();
  }

  /** By class name: in a union, Hive's copy of a plan may hold another session's classes. */
  private static boolean isFirstStage(AggregationDesc aggregate) {
    return aggregate.getMode() == GenericUDAFEvaluator.Mode.PARTIAL1
        && !aggregate.getDistinct()
        && TopNEvaluator.class
            .getName()
            .equals(aggregate.getGenericUDAFEvaluator().getClass().getName());
  }

  /** Gives each call a form that can be vectorized. */
  public void prepare() {
    for (BaseWork vertex : dag.vertices()) {
      for (Operator<?> operator : Operators.allIn(vertex)) {
        if (operator.getNumParent() == 1
            && aggregatesOf(operator).stream().anyMatch(TopNCalls::isFirstStage)) {
          dag.willChange();
          prepare(vertex, operator);
        }
      }
    }
  }

  private void prepare(BaseWork vertex, Operator<?> groupBy) {
    List<AggregationDesc> aggregates = aggregatesOf(groupBy);
    GroupByInput input = new GroupByInput(vertex, groupBy, readBy(groupBy));
    for (int i = 0; i < aggregates.size(); i++) {
      if (!isFirstStage(aggregates.get(i))) {
        continue;
      }
      AggregationDesc call = HiveApi.shallowCopy(aggregates.get(i));
      ExprNodeDesc value = HiveApi.<ExprNodeDesc>list(call, "getParameters").get(0);
      List<ExprNodeDesc> fields = input.fieldsOf(value);
      call.setGenericUDAFEvaluator(
          new MapSideEvaluator(call.getGenericUDAFEvaluator(), fields != null));
      fields = fields != null ? fields : Collections.singletonList(input.columnFor(value));
      arguments.put(call.getGenericUDAFEvaluator(), fields);
      HiveApi.call(call, "setParameters", new ArrayList<>(fields.subList(0, 1)));
      aggregates.set(i, call);
    }
    input.keepOnly(readBy(groupBy));
  }

  private List<ExprNodeDesc> readBy(Operator<?> groupBy) {
    List<ExprNodeDesc> read = new ArrayList<>(HiveApi.list(groupBy.getConf(), "getKeys"));
    for (AggregationDesc each : aggregatesOf(groupBy)) {
      read.addAll(
          arguments.getOrDefault(
              each.getGenericUDAFEvaluator(), HiveApi.list(each, "getParameters")));
    }
    return read;
  }

  /** Completes each call, vectorized or not, and prunes before one that stands alone. */
  public void install() throws HiveException {
    for (BaseWork vertex :
        arguments.isEmpty() ? Collections.<BaseWork>emptyList() : dag.vertices()) {
      for (Operator<?> operator : Operators.allIn(vertex)) {
        for (AggregationDesc call : aggregatesOf(operator)) {
          if (arguments.containsKey(call.getGenericUDAFEvaluator())) {
            complete(vertex, operator, call);
          }
        }
      }
    }
  }

  private void complete(BaseWork vertex, Operator<?> groupBy, AggregationDesc call)
      throws HiveException {
    MapSideEvaluator evaluator = (MapSideEvaluator) call.getGenericUDAFEvaluator();
    List<ExprNodeDesc> fields = arguments.get(evaluator);
    HiveApi.call(call, "setParameters", new ArrayList<>(fields));
    boolean wholeStruct = evaluator.layout().isStruct() && !evaluator.takesFields();
    if (!(groupBy instanceof VectorizationOperator) || wholeStruct) {
      return;
    }
    VectorizationContext batches = ((VectorizationOperator) groupBy).getInputVectorizationContext();
    int[] vectors = new int[fields.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = batches.getInputColumnIndex(Expressions.nameOf(fields.get(i)));
    }
    evaluator.setFieldVectors(vectors);
    try {
      pruningFor(groupBy, evaluator).install(vertex);
      report.add("pruned for native_top_n in " + vertex.getName());
    } catch (Declined e) {
      report.add("left native_top_n in " + vertex.getName() + " unpruned: " + e.getMessage());
    }
  }

  /** Hive's GROUP BY takes several times as long for a row as the whole kernel does. */
  private Pruning pruningFor(Operator<?> groupBy, MapSideEvaluator call) throws Declined {
    Declined.unless(
        aggregatesOf(groupBy).size() == 1
            && !Operators.parentOf(groupBy).getName().startsWith("NATIVE"),
        "other aggregates need the other rows");
    Declined.unless(
        !((GroupByDesc) groupBy.getConf()).isGroupingSetsPresent(), "it has grouping sets");
    // Which tied rows stay is for the aggregate to say.
    Ties ties = call.ties() == Ties.ROW_NUMBER ? Ties.RANK : call.ties();
    Pruning pruning = new Pruning(ties, call.limit(), readBy(groupBy));
    for (ExprNodeDesc key : HiveApi.<ExprNodeDesc>list(groupBy.getConf(), "getKeys")) {
      Declined.unless(Expressions.isDeterministic(key), "it has a key such as rand()");
      Declined.unless(
          Expressions.hasPlainEquality(key), "it has a " + key.getTypeString() + " key");
      pruning.groupBy(key);
    }
    for (SortKey key : call.layout().order()) {
      // The aggregate skips a NULL that is the whole value, so that must not take a place.
      boolean nullsFirst = key.nullsFirst && call.layout().isStruct();
      pruning.orderBy(arguments.get(call).get(key.field), key.descending, nullsFirst);
    }
    pruning.prepare(dag, groupBy);
    return pruning;
  }
}
