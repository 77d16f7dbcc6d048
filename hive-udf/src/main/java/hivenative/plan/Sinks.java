package hivenative.plan;

import hivenative.compat.HiveApi;
import hivenative.operator.SendingDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Builds the sinks of a rewritten plan. */
public final class Sinks {
  private Sinks() {}

  /** A column of an operator's input. */
  public static ExprNodeDesc column(String name, TypeInfo type) {
    return new ExprNodeColumnDesc(type, name, "", false);
  }

  /** Hive's name for a sink's n-th key or value. */
  public static String valueName(int position) {
    return "_col" + position;
  }

  /** How many of a sink's keys are the group's. Any others are the arguments of DISTINCT. */
  public static int groupKeyCount(ReduceSinkDesc sink) {
    return sink.getDistinctColumnIndices().isEmpty()
        ? HiveApi.list(sink, "getKeyCols").size()
        : sink.getNumDistributionKeys();
  }

  /** A sink like Hive's, to the same reducer in the same order, with only the group's keys. */
  public static ReduceSinkDesc like(
      ReduceSinkDesc original,
      List<ExprNodeDesc> keys,
      List<ExprNodeDesc> partitioning,
      List<ExprNodeDesc> values) {
    ReduceSinkDesc sink = HiveApi.shallowCopy(original);
    int count = keys.size();
    setColumns(
        sink,
        keys,
        HiveApi.<String>list(original, "getOutputKeyColumnNames").subList(0, count),
        original.getOrder().substring(0, count),
        original.getNullOrder().substring(0, count),
        values);
    HiveApi.call(sink, "setPartitionCols", new ArrayList<>(partitioning));
    // A pushed-down LIMIT is only an optimisation, and a safe one only for a single reducer.
    if (original.getNumReducers() != 1) {
      sink.setTopN(-1);
    }
    return sink;
  }

  /** The sink for pieces: bucket b goes to reducer b modulo their number. */
  static ReduceSinkDesc toBuckets(List<ExprNodeDesc> bucketAndPiece, String reducer, int reducers) {
    ReduceSinkDesc sink = new ReduceSinkDesc();
    List<ExprNodeDesc> bucket = bucketAndPiece.subList(0, 1);
    setColumns(
        sink,
        bucket,
        Collections.singletonList(valueName(0)),
        "+",
        "a",
        bucketAndPiece.subList(1, 2));
    HiveApi.call(sink, "setPartitionCols", new ArrayList<>(bucket));
    sink.setTag(-1);
    sink.setNumReducers(reducers);
    sink.setOutputName(reducer);
    if (HiveApi.has(sink, "setBucketingVersion", 1)) {
      // Under version 1 an INT is its own hash.
      sink.setBucketingVersion(1);
    }
    return sink;
  }

  private static void setColumns(
      ReduceSinkDesc sink,
      List<ExprNodeDesc> keys,
      List<String> keyNames,
      String order,
      String nullOrder,
      List<ExprNodeDesc> values) {
    List<String> valueNames = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      valueNames.add(valueName(i));
    }
    HiveApi.call(sink, "setKeyCols", new ArrayList<>(keys));
    HiveApi.call(sink, "setOutputKeyColumnNames", new ArrayList<>(keyNames));
    HiveApi.call(sink, "setValueCols", new ArrayList<>(values));
    HiveApi.call(sink, "setOutputValueColumnNames", valueNames);
    sink.setKeySerializeInfo(
        PlanUtils.getReduceKeyTableDesc(schema(keyNames, keys), order, nullOrder));
    sink.setValueSerializeInfo(PlanUtils.getReduceValueTableDesc(schema(valueNames, values)));
    sink.setNumDistributionKeys(keys.size());
    sink.setDistinctColumnIndices(new ArrayList<>());
    sink.setColumnExprMap(new HashMap<>());
    sink.setVectorDesc(null);
  }

  private static List<FieldSchema> schema(List<String> names, List<ExprNodeDesc> columns) {
    List<FieldSchema> schema = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      schema.add(new FieldSchema(names.get(i), columns.get(i).getTypeString(), ""));
    }
    return schema;
  }

  /** Links a vectorized sink to an operator of ours, and completes its plan. Returns the sink. */
  public static Operator<?> after(
      Operator<?> ours, SendingDesc plan, Dag dag, Operator<?> original, ReduceSinkDesc sink)
      throws Exception {
    VectorizationContext output =
        new VectorizationContext(
            ours.getName(),
            plan.outputNames,
            plan.outputTypes,
            new ArrayList<>(
                Collections.nCopies(plan.outputTypes.size(), DataTypePhysicalVariation.NONE)),
            dag.conf());
    Operator<?> operator = operator(dag, original, sink, output);
    Operators.link(ours, operator);
    plan.scratchTypes = output.getScratchColumnTypeNames();
    plan.scratchVariations = output.getScratchDataTypePhysicalVariations();
    return operator;
  }

  /** The operator for a sink; vectorized if {@code input} describes the batches that it gets. */
  public static Operator<?> operator(
      Dag dag, Operator<?> original, ReduceSinkDesc sink, VectorizationContext input)
      throws Exception {
    CompilationOpContext context = original.getCompilationOpContext();
    Operator<?> operator = OperatorFactory.get(context, sink, new RowSchema());
    if (input != null) {
      operator = dag.vectorizer().vectorize(operator, input);
    }
    // Hive 3.1 keeps the hash function's version in the operator. All sinks of an edge must agree.
    if (HiveApi.has(original, "getBucketingVersion")) {
      HiveApi.call(
          operator, "setBucketingVersion", HiveApi.<Object>call(original, "getBucketingVersion"));
    }
    return operator;
  }
}
