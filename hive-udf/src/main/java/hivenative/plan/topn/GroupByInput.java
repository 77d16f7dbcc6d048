package hivenative.plan.topn;

import hivenative.plan.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFNamedStruct;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;

/** The SELECT that feeds one GROUP BY and nothing else, to which columns can be added. */
final class GroupByInput {
  private final SelectDesc select;

  /** Puts one in where there is none. {@code read} is all that the GROUP BY computes. */
  GroupByInput(BaseWork vertex, Operator<?> groupBy, List<ExprNodeDesc> read) {
    Operator<?> parent = Operators.parentOf(groupBy);
    if (parent.getConf() instanceof SelectDesc
        && parent.getNumChild() == 1
        && !((SelectDesc) parent.getConf()).isSelStarNoCompute()) {
      select = (SelectDesc) parent.getConf();
      // Hive may share these lists with other operators.
      select.setColList(new ArrayList<>(select.getColList()));
      select.setOutputColumnNames(new ArrayList<>(select.getOutputColumnNames()));
      return;
    }
    Map<String, ExprNodeDesc> columns = Expressions.columnsIn(read);
    select = new SelectDesc(new ArrayList<>(columns.values()), new ArrayList<>(columns.keySet()));
    select.setStatistics(parent.getStatistics());
    Operator<?> added =
        OperatorFactory.get(groupBy.getCompilationOpContext(), select, new RowSchema());
    Operators.replace(vertex, groupBy, added);
    Operators.link(added, groupBy);
  }

  /** A column for each field, where the value is a struct that is built here. Otherwise null. */
  List<ExprNodeDesc> fieldsOf(ExprNodeDesc value) {
    ExprNodeDesc source = Expressions.before(select, value);
    GenericUDF function = Expressions.functionOf(source);
    boolean named = function instanceof GenericUDFNamedStruct;
    if (!named && !(function instanceof GenericUDFStruct)) {
      return null;
    }
    List<ExprNodeDesc> fields = new ArrayList<>();
    for (int i = named ? 1 : 0; i < source.getChildren().size(); i += named ? 2 : 1) {
      fields.add(add(source.getChildren().get(i)));
    }
    return fields;
  }

  /** A column with the value of one of the GROUP BY's expressions. */
  ExprNodeDesc columnFor(ExprNodeDesc value) {
    return Expressions.nameOf(value) != null ? value : add(Expressions.before(select, value));
  }

  private ExprNodeDesc add(ExprNodeDesc source) {
    String name = "_top" + select.getColList().size();
    select.getColList().add(source);
    select.getOutputColumnNames().add(name);
    return Expressions.column(name, source);
  }

  /** Above all, this stops the building of structs that have been spread. */
  void keepOnly(List<ExprNodeDesc> read) {
    Set<String> needed = Expressions.columnsIn(read).keySet();
    for (int i = select.getColList().size() - 1; i >= 0; i--) {
      if (!needed.contains(select.getOutputColumnNames().get(i))) {
        select.getColList().remove(i);
        select.getOutputColumnNames().remove(i);
      }
    }
  }
}
