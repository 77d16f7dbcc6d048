package hivenative.plan.topn;

import hivenative.operator.NativeTopNDesc;
import hivenative.operator.NativeTopNOperator;
import hivenative.plan.Dag;
import hivenative.plan.Declined;
import hivenative.plan.Estimate;
import hivenative.plan.Operators;
import hivenative.topn.Shape;
import hivenative.topn.SortKey;
import hivenative.topn.Ties;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Plans one pruning operator: give it its keys, then {@link #prepare} and {@link #install} it. */
final class Pruning {
  private final Ties ties;
  private final int limit;
  private final List<ExprNodeDesc> held;

  /** The group's keys, then the order's. */
  private final List<ExprNodeDesc> keys = new ArrayList<>();

  private final List<SortKey> order = new ArrayList<>();
  private final NativeTopNDesc plan = new NativeTopNDesc();
  private Operator<?> child;

  /** {@code read} is all that the child computes from its input, the keys included. */
  Pruning(Ties ties, int limit, List<ExprNodeDesc> read) {
    this.ties = ties;
    this.limit = limit;
    held = new ArrayList<>(Expressions.columnsIn(read).values());
  }

  /** Call it before {@link #orderBy}. Constants and repeated keys are left out of both. */
  void groupBy(ExprNodeDesc key) {
    if (isNew(key)) {
      keys.add(key);
    }
  }

  void orderBy(ExprNodeDesc key, boolean descending, boolean nullsFirst) {
    if (isNew(key)) {
      order.add(new SortKey(keys.size(), descending, nullsFirst));
      keys.add(key);
    }
  }

  private boolean isNew(ExprNodeDesc key) {
    return !Expressions.isConstant(key) && Expressions.indexOf(key, keys) < 0;
  }

  List<ExprNodeDesc> keys() {
    return keys;
  }

  List<ExprNodeDesc> groupKeys() {
    return keys.subList(0, groupKeyCount());
  }

  /** The columns that the child reads. */
  List<ExprNodeDesc> held() {
    return held;
  }

  int limit() {
    return limit;
  }

  int keyCount() {
    return keys.size();
  }

  int groupKeyCount() {
    return keys.size() - order.size();
  }

  boolean isGroupKey(ExprNodeDesc key) {
    return Expressions.indexOf(key, groupKeys()) >= 0;
  }

  /** Whether both have the same groups, and the same order within them. */
  boolean hasKeysOf(Pruning other) {
    boolean same =
        keyCount() == other.keyCount() && order.toString().equals(other.order.toString());
    for (int i = 0; same && i < keys.size(); i++) {
      same =
          i < groupKeyCount()
              ? other.isGroupKey(keys.get(i))
              : Expressions.indexOf(keys.get(i), other.keys) == i;
    }
    return same;
  }

  /** Does all that can fail, and changes nothing. */
  void prepare(Dag dag, Operator<?> consumer) throws Declined {
    Declined.unless(consumer.getNumParent() == 1, "its input is unusual");
    child = consumer;
    boolean vectorized = child instanceof VectorizationOperator;
    plan.expectedRows = new Estimate(child).rows();
    plan.limit = limit;
    plan.keyCount = keys.size();
    plan.inputs.addAll(keys);
    keys.forEach(key -> plan.inputTypes.add(key.getTypeInfo()));
    // A key's form drops what Hive's shuffle would, which an expression could still tell.
    boolean reusesKeys = keys.stream().allMatch(key -> Expressions.nameOf(key) != null);
    plan.heldInputs = new int[held.size()];
    for (int i = 0; i < held.size(); i++) {
      plan.heldNames.add(Expressions.nameOf(held.get(i)));
      plan.heldInputs[i] = reusesKeys ? Expressions.indexOf(held.get(i), keys) : -1;
      if (plan.heldInputs[i] < 0) {
        TypeInfo type = held.get(i).getTypeInfo();
        plan.heldInputs[i] = plan.inputs.size();
        plan.inputs.add(held.get(i));
        plan.inputTypes.add(vectorized ? typeOfVector(type) : type);
      }
    }
    plan.shape = Shape.of(plan.inputTypes, groupKeyCount(), order, limit, ties, false);
    describe();
    if (vectorized) {
      try {
        vectorize(dag, ((VectorizationOperator) child).getInputVectorizationContext());
      } catch (HiveException e) {
        throw new Declined("a key cannot be vectorized");
      }
    }
  }

  /** The type whose form is just what a vector of the given one holds. */
  static TypeInfo typeOfVector(TypeInfo type) {
    if (Arrays.asList("boolean", "tinyint", "smallint", "int", "date")
        .contains(type.getTypeName())) {
      return TypeInfoFactory.longTypeInfo;
    }
    if (type instanceof CharTypeInfo) {
      return TypeInfoFactory.stringTypeInfo;
    }
    return type.equals(TypeInfoFactory.floatTypeInfo) ? TypeInfoFactory.doubleTypeInfo : type;
  }

  private void describe() {
    plan.keptText = ties + " <= " + limit;
    plan.partitionText =
        groupKeys().stream().map(ExprNodeDesc::getExprString).collect(Collectors.joining(", "));
    plan.orderText =
        order.stream()
            .map(key -> keys.get(key.field).getExprString() + " " + key)
            .collect(Collectors.joining(", "));
    plan.setStatistics(child.getStatistics());
  }

  private void vectorize(Dag dag, VectorizationContext batches) throws HiveException {
    List<TypeInfo> types = new ArrayList<>();
    List<DataTypePhysicalVariation> variations = new ArrayList<>();
    List<Integer> others = new ArrayList<>(batches.getProjectedColumns());
    plan.heldVectors = new int[held.size()];
    for (int i = 0; i < held.size(); i++) {
      int vector = batches.getInputColumnIndex(plan.heldNames.get(i));
      plan.heldVectors[i] = vector;
      others.removeIf(other -> other == vector);
      types.add(held.get(i).getTypeInfo());
      variations.add(batches.getDataTypePhysicalVariation(vector));
    }
    plan.otherVectors = others.stream().mapToInt(Integer::intValue).toArray();

    VectorizationContext view =
        new VectorizationContext("NativeTopN", plan.heldNames, types, variations, dag.conf());
    List<VectorExpression> computed = new ArrayList<>();
    plan.inputVectors = new int[plan.inputs.size()];
    for (int i = 0; i < plan.inputVectors.length; i++) {
      String name = Expressions.nameOf(plan.inputs.get(i));
      if (name == null) {
        computed.add(view.getVectorExpression(plan.inputs.get(i).clone()));
      }
      plan.inputVectors[i] =
          name == null
              ? computed.get(computed.size() - 1).getOutputColumnNum()
              : plan.heldNames.indexOf(name);
    }
    plan.keyExpressions = computed.toArray(new VectorExpression[0]);
    plan.scratchTypes = view.getScratchColumnTypeNames();
    plan.scratchVariations = view.getScratchDataTypePhysicalVariations();
  }

  void install(BaseWork vertex) {
    Operator<?> ours = new NativeTopNOperator(child.getCompilationOpContext(), plan);
    Operators.replace(vertex, child, ours);
    Operators.link(ours, child);
  }
}
