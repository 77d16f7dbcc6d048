package hivenative.operator;

import hivenative.compat.HiveApi;
import hivenative.keys.KeyColumns;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Evaluates an operator's expressions, on rows or on Hive's batches, into batches for a kernel. */
final class OperatorInput {
  /** Takes each batch, which is valid only during the call. */
  interface Consumer {
    void accept(KeyColumns batch) throws HiveException;
  }

  private final KeyColumns columns;
  private final Consumer consumer;

  private final VectorExpression[] vectorExpressions;
  private final int[] vectors;

  private final ExprNodeEvaluator<?>[] evaluators;
  private final ObjectInspector[] inspectors;
  private final Object[] values;

  /** {@code vectors} says where the inputs are in a batch, and is null where rows come singly. */
  OperatorInput(
      List<ExprNodeDesc> inputs,
      KeyColumns columns,
      VectorExpression[] vectorExpressions,
      int[] vectors,
      ObjectInspector rowInspector,
      Configuration conf,
      Consumer consumer)
      throws HiveException {
    this.consumer = consumer;
    this.columns = columns;
    this.vectorExpressions = vectorExpressions;
    this.vectors = vectors;
    evaluators = new ExprNodeEvaluator<?>[vectors == null ? inputs.size() : 0];
    inspectors = new ObjectInspector[evaluators.length];
    values = new Object[evaluators.length];
    for (int i = 0; i < evaluators.length; i++) {
      evaluators[i] = ExprNodeEvaluatorFactory.get(inputs.get(i), conf);
      inspectors[i] = evaluators[i].initialize(rowInspector);
    }
    if (vectors != null) {
      HiveApi.initialize(vectorExpressions, conf);
    }
  }

  /** Takes what Hive passes to {@code Operator.process}. */
  void add(Object rowOrBatch) throws HiveException {
    if (vectors == null) {
      for (int i = 0; i < values.length; i++) {
        values[i] = evaluators[i].evaluate(rowOrBatch);
      }
      if (columns.append(values, inspectors)) {
        flush();
      }
      return;
    }
    VectorizedRowBatch batch = (VectorizedRowBatch) rowOrBatch;
    if (batch.size == 0) {
      return;
    }
    for (VectorExpression expression : vectorExpressions) {
      expression.evaluate(batch);
    }
    for (int first = 0; first < batch.size; first += columns.rows()) {
      columns.load(batch, vectors, first);
      consumer.accept(columns);
    }
  }

  /** Passes on the rows that are waiting for a full batch. */
  void flush() throws HiveException {
    if (vectors == null && columns.rows() > 0) {
      consumer.accept(columns);
      columns.clear();
    }
  }
}
