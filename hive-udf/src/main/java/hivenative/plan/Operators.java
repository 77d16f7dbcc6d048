package hivenative.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;

/** Finds and links the operators of a vertex. */
public final class Operators {
  private Operators() {}

  /** The operator trees of a vertex: one, or several where Hive has folded them into a join. */
  public static List<BaseWork> partsOf(BaseWork vertex) {
    List<BaseWork> parts = new ArrayList<>();
    if (vertex instanceof MergeJoinWork) {
      parts.add(((MergeJoinWork) vertex).getMainWork());
      parts.addAll(((MergeJoinWork) vertex).getBaseWorkList());
    } else {
      parts.add(vertex);
    }
    return parts;
  }

  /** Every operator that rows pass through in a vertex, down to its sinks. */
  public static List<Operator<?>> allIn(BaseWork vertex) {
    Set<Operator<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Operator<?>> all = new ArrayList<>();
    for (BaseWork part : partsOf(vertex)) {
      part.getAllRootOperators().stream().filter(seen::add).forEach(all::add);
    }
    for (int i = 0; i < all.size(); i++) {
      if (!(all.get(i).getConf() instanceof ReduceSinkDesc)) {
        all.get(i).getChildOperators().stream().filter(seen::add).forEach(all::add);
      }
    }
    return all;
  }

  /** The vectorizer replaces operators but keeps their descriptors, which so identify them. */
  public static Operator<?> withDesc(BaseWork vertex, OperatorDesc desc) {
    return allIn(vertex).stream()
        .filter(operator -> operator.getConf() == desc)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(vertex.getName() + " lost an operator"));
  }

  /** The operator's one parent; null for a root, or where it has several. */
  public static Operator<?> parentOf(Operator<?> operator) {
    return operator.getNumParent() == 1 ? operator.getParentOperators().get(0) : null;
  }

  /** Adds a last child that has no other parent. */
  public static void link(Operator<?> parent, Operator<?> child) {
    parent.getChildOperators().add(child);
    child.setParentOperators(new ArrayList<>(Collections.singletonList(parent)));
  }

  /** Gives {@code replacement} the other's place under its parents, but not its children. */
  public static void replace(BaseWork vertex, Operator<?> old, Operator<?> replacement) {
    for (BaseWork part : partsOf(vertex)) {
      if (part instanceof ReduceWork && ((ReduceWork) part).getReducer() == old) {
        ((ReduceWork) part).setReducer(replacement);
        return;
      }
    }
    replacement.setParentOperators(new ArrayList<>(old.getParentOperators()));
    for (Operator<?> parent : old.getParentOperators()) {
      parent.replaceChild(old, replacement);
    }
  }

  /** Gives an operator another descriptor of the same class. */
  @SuppressWarnings("unchecked")
  public static void setDesc(Operator<?> operator, OperatorDesc desc) {
    ((Operator<OperatorDesc>) operator).setConf(desc);
  }
}
