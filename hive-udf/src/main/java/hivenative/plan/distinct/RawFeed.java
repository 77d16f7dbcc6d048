package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.operator.NativeDistinctDesc;
import hivenative.plan.Declined;
import hivenative.plan.Estimate;
import hivenative.plan.Shuffle;
import hivenative.plan.Sinks;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;

/** The feed under {@code hive.map.aggr=false}: a sink that sends every row. Counts only. */
final class RawFeed extends Feed {
  /** How a reducer names the m-th argument of its n-th DISTINCT aggregate. */
  private static final Pattern DISTINCT_ARGUMENT =
      Pattern.compile("KEY\\.\\w+:(\\d+)\\._col(\\d+)");

  RawFeed(BaseWork vertex, ReduceSinkDesc sink, GroupByDesc complete) throws Declined {
    super(vertex, sink);
    input = new Estimate(hiveSink);
    List<AggregationDesc> aggregates = HiveApi.list(complete, "getAggregators");
    Declined.unless(
        !Aggregate.allOf(aggregates).contains(Aggregate.OTHER),
        "hive.map.aggr is off, and aggregates other than counts stand beside it");
    Declined.unless(
        hiveSinkKeys().size() <= HiveApi.list(complete, "getKeys").size()
            && !complete.isGroupingSetsPresent(),
        "its shuffle has further keys");
    for (ExprNodeDesc key : hiveSinkKeys()) {
      keyNames.add("_key" + keys.size());
      sinkKeys.add(Sinks.column(keyNames.get(keys.size()), key.getTypeInfo()));
      keys.add(plainColumn(key));
    }
    for (ExprNodeDesc column : HiveApi.<ExprNodeDesc>list(sink, "getPartitionCols")) {
      int key = ExprNodeDescUtils.indexOf(column, keys);
      Declined.unless(key >= 0, "its shuffle has further keys");
      partitioning.add(sinkKeys.get(key));
    }
    for (AggregationDesc aggregate : aggregates) {
      List<ExprNodeDesc> all = new ArrayList<>();
      for (ExprNodeDesc parameter : Aggregate.parametersOf(aggregate)) {
        all.add(plainColumn(beforeShuffle(parameter)));
      }
      arguments.add(all);
    }
  }

  /** The cost-based optimizer computes expressions in a SELECT before the sink. */
  private static ExprNodeDesc plainColumn(ExprNodeDesc expression) throws Declined {
    Declined.unless(
        expression instanceof ExprNodeColumnDesc,
        "hive.map.aggr is off, and its sink computes expressions");
    return expression;
  }

  private ExprNodeDesc beforeShuffle(ExprNodeDesc parameter) throws Declined {
    String name = ((ExprNodeColumnDesc) plainColumn(parameter)).getColumn();
    Matcher distinct = DISTINCT_ARGUMENT.matcher(name);
    if (distinct.matches()) {
      List<Integer> key = sink.getDistinctColumnIndices().get(Integer.parseInt(distinct.group(1)));
      return HiveApi.<ExprNodeDesc>list(sink, "getKeyCols")
          .get(key.get(Integer.parseInt(distinct.group(2))));
    }
    return Shuffle.sentAs(name, sink);
  }

  @Override
  OperatorDesc head() {
    return sink;
  }

  @Override
  void prepare() {}

  @Override
  void complete(NativeDistinctDesc plan, Operator<?> head) throws Exception {
    plan.sendsEmptyTotal = keys.isEmpty();
    if (head instanceof VectorizationOperator) {
      readColumns(plan, ((VectorizationOperator) head).getInputVectorizationContext());
    }
  }

  /** For a plan whose inputs are all plain columns. */
  static void readColumns(NativeDistinctDesc plan, VectorizationContext batches) throws Exception {
    plan.vectorExpressions = new VectorExpression[0];
    plan.inputVectors = new int[plan.inputs.size()];
    for (int i = 0; i < plan.inputVectors.length; i++) {
      plan.inputVectors[i] = batches.getVectorExpression(plan.inputs.get(i)).getOutputColumnNum();
    }
  }

  @Override
  Operator<?> otherAggregates(Operator<?> head) {
    throw new IllegalStateException("this feed has only counts");
  }
}
