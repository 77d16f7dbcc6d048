package hivenative.plan.topn;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Reads and rewrites Hive's expression trees. */
final class Expressions {
  private Expressions() {}

  /** Null for anything but a plain column. */
  static String nameOf(ExprNodeDesc expression) {
    return expression instanceof ExprNodeColumnDesc
        ? ((ExprNodeColumnDesc) expression).getColumn()
        : null;
  }

  /** Null for anything but a call. */
  static GenericUDF functionOf(ExprNodeDesc expression) {
    return expression instanceof ExprNodeGenericFuncDesc
        ? ((ExprNodeGenericFuncDesc) expression).getGenericUDF()
        : null;
  }

  /** The columns that the expressions read, by name. */
  static Map<String, ExprNodeDesc> columnsIn(Collection<ExprNodeDesc> expressions) {
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    for (ExprNodeDesc expression : expressions) {
      if (nameOf(expression) != null) {
        columns.putIfAbsent(nameOf(expression), expression);
      } else if (expression.getChildren() != null) {
        columnsIn(expression.getChildren()).forEach(columns::putIfAbsent);
      }
    }
    return columns;
  }

  static boolean isDeterministic(ExprNodeDesc expression) {
    return !calls(expression, function -> !FunctionRegistry.isDeterministic(function));
  }

  /** Whether its value depends on the rows that came before. */
  static boolean isStateful(ExprNodeDesc expression) {
    return calls(expression, FunctionRegistry::isStateful);
  }

  private static boolean calls(ExprNodeDesc expression, Predicate<GenericUDF> kind) {
    return (functionOf(expression) != null && kind.test(functionOf(expression)))
        || (expression.getChildren() != null
            && expression.getChildren().stream().anyMatch(child -> calls(child, kind)));
  }

  static boolean isConstant(ExprNodeDesc expression) {
    return columnsIn(Collections.singleton(expression)).isEmpty() && isDeterministic(expression);
  }

  /** Whether all of Hive agrees on which of its values are equal. */
  static boolean hasPlainEquality(ExprNodeDesc key) {
    return key.getTypeInfo() instanceof PrimitiveTypeInfo
        && !key.getTypeInfo().equals(TypeInfoFactory.floatTypeInfo)
        && !key.getTypeInfo().equals(TypeInfoFactory.doubleTypeInfo);
  }

  /** The place of an equal expression, or -1. */
  static int indexOf(ExprNodeDesc wanted, List<ExprNodeDesc> expressions) {
    for (int i = 0; i < expressions.size(); i++) {
      // Hive's own comparison minds the table alias, which says nothing about an operator's row.
      if (bare(expressions.get(i)).isSame(bare(wanted))) {
        return i;
      }
    }
    return -1;
  }

  private static ExprNodeDesc bare(ExprNodeDesc expression) {
    return substitute(expression, column -> column(nameOf(column), column));
  }

  /** A column of this name, with the other's type. */
  static ExprNodeDesc column(String name, ExprNodeDesc like) {
    return new ExprNodeColumnDesc(like.getTypeInfo(), name, "", false);
  }

  /** An expression over a SELECT's output, in terms of its input. */
  static ExprNodeDesc before(SelectDesc select, ExprNodeDesc expression) {
    if (select.isSelStarNoCompute()) {
      return expression;
    }
    List<String> names = select.getOutputColumnNames();
    return substitute(expression, column -> select.getColList().get(names.indexOf(nameOf(column))));
  }

  /** A copy with each column replaced. */
  static ExprNodeDesc substitute(
      ExprNodeDesc expression, Function<ExprNodeDesc, ExprNodeDesc> replacement) {
    if (nameOf(expression) != null) {
      return replacement.apply(expression);
    }
    if (expression.getChildren() == null) {
      return expression;
    }
    List<ExprNodeDesc> children = new ArrayList<>();
    expression.getChildren().forEach(child -> children.add(substitute(child, replacement)));
    ExprNodeDesc copy = expression.clone();
    if (copy instanceof ExprNodeFieldDesc) {
      ((ExprNodeFieldDesc) copy).setDesc(children.get(0));
    } else {
      ((ExprNodeGenericFuncDesc) copy).setChildren(children);
    }
    return copy;
  }
}
