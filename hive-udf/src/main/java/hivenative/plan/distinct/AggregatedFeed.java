package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.operator.NativeDistinctDesc;
import hivenative.plan.Declined;
import hivenative.plan.Estimate;
import hivenative.plan.Operators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.GroupByOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;

/**
 * The usual feed: a hash GROUP BY, then the sink.
 *
 * <p>Hive vectorizes the expressions for us. Where it has not yet, the GROUP BY is first turned
 * into one that it accepts, with a plain count in the place of each count's first argument, and
 * more for further arguments at the end.
 */
final class AggregatedFeed extends Feed {
  private final List<Aggregate> kinds;
  private final List<AggregationDesc> aggregates;
  private GroupByDesc groupBy;

  AggregatedFeed(BaseWork vertex, ReduceSinkDesc sink, GroupByDesc merging) throws Declined {
    super(vertex, sink);
    Operator<?> head = findGroupBy(hiveSink);
    groupBy = (GroupByDesc) head.getConf();
    input = new Estimate(head);
    aggregates = HiveApi.list(groupBy, "getAggregators");
    kinds = Aggregate.allOf(aggregates);
    List<ExprNodeDesc> allKeys = HiveApi.list(groupBy, "getKeys");
    List<String> names = HiveApi.list(groupBy, "getOutputColumnNames");
    int keyCount = HiveApi.list(merging, "getKeys").size();
    // A cube with many sets is expanded by the reducer, whose last key is then the set's id.
    keyCount -= merging.isGroupingSetsPresent() ? 1 : 0;
    Declined.unless(
        kinds.equals(Aggregate.allOf(HiveApi.list(merging, "getAggregators")))
            && keyCount <= allKeys.size()
            && names.size() == allKeys.size() + aggregates.size()
            && (!groupBy.isGroupingSetsPresent()
                || groupBy.getGroupingSetPosition() == keyCount - 1),
        "the two halves of its GROUP BY differ");
    keys.addAll(allKeys.subList(0, keyCount));
    keyNames.addAll(names.subList(0, keyCount));
    sinkKeys.addAll(hiveSinkKeys());
    partitioning.addAll(HiveApi.list(sink, "getPartitionCols"));
    Declined.unless(
        useOnlyKeys(sinkKeys) && useOnlyKeys(partitioning), "its shuffle has further keys");
    // Hive's GROUP BY and ours would each draw their own value.
    Declined.unless(
        !kinds.contains(Aggregate.OTHER)
            || keys.stream().allMatch(ExprNodeDescUtils::isDeterministic),
        "a group key is not deterministic");
    for (int i = 0; i < kinds.size(); i++) {
      arguments.add(argumentsOf(i, head instanceof VectorizationOperator));
    }
  }

  /** A Top N Key operator may stand between the two. It only saves work, and is dropped. */
  private static Operator<?> findGroupBy(Operator<?> sink) throws Declined {
    Operator<?> parent = Operators.parentOf(sink);
    while (parent != null && parent.getNumChild() == 1 && parent.getName().equals("TNK")) {
      parent = Operators.parentOf(parent);
    }
    Declined.unless(
        parent != null
            && (parent.getNumChild() == 1 || Operators.parentOf(parent) != null)
            && parent.getConf() instanceof GroupByDesc
            && ((GroupByDesc) parent.getConf()).getMode() == GroupByDesc.Mode.HASH,
        "no hash GROUP BY feeds it");
    return parent;
  }

  private boolean useOnlyKeys(List<ExprNodeDesc> expressions) {
    return expressions.stream()
        .allMatch(each -> each.getCols() == null || keyNames.containsAll(each.getCols()));
  }

  private List<ExprNodeDesc> argumentsOf(int aggregate, boolean vectorized) throws Declined {
    if (kinds.get(aggregate) == Aggregate.OTHER) {
      return Collections.emptyList();
    }
    List<ExprNodeDesc> all = new ArrayList<>(Aggregate.parametersOf(aggregates.get(aggregate)));
    // Hive reads such an argument from the group key, which some sets replace with NULL.
    Declined.unless(
        kinds.get(aggregate) != Aggregate.BUILT_IN_DISTINCT
            || !groupBy.isGroupingSetsPresent()
            || all.stream().noneMatch(argument -> ExprNodeDescUtils.indexOf(argument, keys) >= 0),
        "it counts a key of its own grouping sets");
    if (vectorized && all.size() > 1) {
      // Hive has vectorized only the first. The others are constants, and change no count.
      all.subList(1, all.size())
          .removeIf(
              each ->
                  each instanceof ExprNodeConstantDesc
                      && ((ExprNodeConstantDesc) each).getValue() != null);
      Declined.unless(all.size() == 1, "one of its arguments is always NULL");
    }
    return all;
  }

  @Override
  OperatorDesc head() {
    return groupBy;
  }

  @Override
  void prepare() throws HiveException {
    Operator<?> head = Operators.withDesc(vertex, groupBy);
    if (head.getNumChild() > 1) {
      head = separate(head);
    }
    head.setChildOperators(new ArrayList<>());
    if (head instanceof VectorizationOperator) {
      return;
    }
    List<AggregationDesc> standIns = new ArrayList<>(aggregates);
    for (int i = 0; i < kinds.size(); i++) {
      if (kinds.get(i).isDistinct()) {
        List<ExprNodeDesc> all = arguments.get(i);
        standIns.set(i, Aggregate.count(all.get(0), Mode.PARTIAL1));
        all.stream().skip(1).forEach(more -> standIns.add(Aggregate.count(more, Mode.PARTIAL1)));
      }
    }
    groupBy = groupByWith(standIns);
    Operators.setDesc(head, groupBy);
  }

  /** Where a query is used twice, Hive has one GROUP BY feed both. This feed takes a copy. */
  private Operator<?> separate(Operator<?> shared) throws HiveException {
    Operator<?> branch = hiveSink;
    while (Operators.parentOf(branch) != shared) {
      branch = Operators.parentOf(branch);
    }
    shared.getChildOperators().remove(branch);
    groupBy = HiveApi.shallowCopy(groupBy);
    Operator<?> copy = operatorLike(shared, groupBy);
    Operators.link(Operators.parentOf(shared), copy);
    return copy;
  }

  private static Operator<?> operatorLike(Operator<?> model, GroupByDesc desc)
      throws HiveException {
    if (!(model instanceof VectorizationOperator)) {
      return OperatorFactory.get(model.getCompilationOpContext(), desc, new RowSchema());
    }
    return OperatorFactory.getVectorOperator(
        model.getCompilationOpContext(),
        desc,
        ((VectorizationOperator) model).getInputVectorizationContext(),
        desc.getVectorDesc());
  }

  private GroupByDesc groupByWith(List<AggregationDesc> chosen) {
    GroupByDesc copy = HiveApi.shallowCopy(groupBy);
    List<String> names = new ArrayList<>(keyNames);
    for (int i = 0; i < chosen.size(); i++) {
      names.add(GroupedCount.otherName(i));
    }
    HiveApi.call(copy, "setKeys", new ArrayList<>(keys));
    HiveApi.call(copy, "setAggregators", new ArrayList<>(chosen));
    HiveApi.call(copy, "setOutputColumnNames", names);
    copy.setDistinct(false);
    return copy;
  }

  @Override
  void complete(NativeDistinctDesc plan, Operator<?> head) {
    if (groupBy.isGroupingSetsPresent()) {
      plan.groupingSets = groupBy.getListGroupingSets().stream().mapToLong(id -> id).toArray();
    }
    plan.sendsEmptyTotal = GroupByOperator.shouldEmitSummaryRow(groupByWith(aggregates));
    if (!(head instanceof VectorizationOperator)) {
      return;
    }
    VectorGroupByDesc vectorized = vectorDescOf(head);
    VectorAggregationDesc[] slots = vectorized.getVecAggrDescs();
    List<VectorExpression> inputs = new ArrayList<>(Arrays.asList(vectorKeysOf(vectorized)));
    List<VectorExpression> further = new ArrayList<>();
    // In the order in which Hive made them: a later result may reuse an earlier one's scratch.
    List<VectorExpression> evaluated = new ArrayList<>(inputs);
    for (int i = 0; i < kinds.size(); i++) {
      for (int argument = 0; argument < arguments.get(i).size(); argument++) {
        int slot = argument == 0 ? i : kinds.size() + further.size();
        inputs.add(slots[slot].getInputExpression());
        (argument == 0 ? evaluated : further).add(slots[slot].getInputExpression());
      }
    }
    evaluated.addAll(further);
    plan.vectorExpressions = evaluated.toArray(new VectorExpression[0]);
    plan.inputVectors = inputs.stream().mapToInt(VectorExpression::getOutputColumnNum).toArray();
  }

  private static VectorGroupByDesc vectorDescOf(Operator<?> head) {
    return (VectorGroupByDesc) ((VectorizationOperator) head).getVectorDesc();
  }

  private VectorExpression[] vectorKeysOf(VectorGroupByDesc vectorized) {
    return Arrays.copyOf(vectorized.getKeyExpressions(), keys.size());
  }

  private <T> List<T> othersAmong(List<T> forEachAggregate) {
    List<T> others = new ArrayList<>();
    for (int i = 0; i < kinds.size(); i++) {
      if (kinds.get(i) == Aggregate.OTHER) {
        others.add(forEachAggregate.get(i));
      }
    }
    return others;
  }

  @Override
  Operator<?> otherAggregates(Operator<?> head) throws Exception {
    GroupByDesc others = groupByWith(othersAmong(aggregates));
    if (!(head instanceof VectorizationOperator)) {
      return operatorLike(head, others);
    }
    VectorGroupByDesc vectorized = HiveApi.shallowCopy(vectorDescOf(head));
    List<VectorAggregationDesc> slots = othersAmong(Arrays.asList(vectorized.getVecAggrDescs()));
    vectorized.setKeyExpressions(vectorKeysOf(vectorized));
    vectorized.setVecAggrDescs(slots.toArray(new VectorAggregationDesc[0]));
    vectorized.setProjectedOutputColumns(
        Arrays.copyOf(vectorized.getProjectedOutputColumns(), slots.size()));
    vectorized.setProcessingMode(
        VectorGroupByDesc.groupByDescModeToVectorProcessingMode(others.getMode(), !keys.isEmpty()));
    others.setVectorDesc(vectorized);
    return operatorLike(head, others);
  }
}
