package hivenative.plan;

import hivenative.compat.HiveApi;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/**
 * Remembers a whole DAG, so that a rewrite that fails half way can be taken back, Hive's own
 * vectorizer's part included. It records the fields of the graph, its edges, vertices, partitions,
 * operators and descriptors, and the contents of the collections in those fields.
 */
final class Snapshot {
  private final List<Runnable> undoSteps = new ArrayList<>();

  Snapshot(TezWork graph) {
    record(graph);
    for (BaseWork vertex : graph.getAllWork()) {
      record(vertex);
      graph.getChildren(vertex).forEach(child -> record(graph.getEdgeProperty(vertex, child)));
      for (BaseWork part : Operators.partsOf(vertex)) {
        record(part);
        if (part instanceof MapWork) {
          HiveApi.<Map<?, ?>>call(part, "getPathToPartitionInfo").values().forEach(this::record);
        }
        if (part.getDummyOps() != null) {
          part.getDummyOps().forEach(this::record);
        }
      }
      for (Operator<?> operator : Operators.allIn(vertex)) {
        record(operator);
        record(operator.getConf());
        operator.getParentOperators().forEach(this::record);
      }
    }
  }

  void restore() {
    undoSteps.forEach(Runnable::run);
  }

  private void record(Object target) {
    Class<?> type = target == null ? Object.class : target.getClass();
    for (; type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          recordField(target, field);
        }
      }
    }
  }

  private void recordField(Object target, Field field) {
    field.setAccessible(true);
    try {
      Object value = field.get(target);
      recordContents(value);
      undoSteps.add(
          () -> {
            try {
              field.set(target, value);
            } catch (IllegalAccessException e) {
              throw new IllegalStateException(e);
            }
          });
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Only collections that changed are written to, since some refuse all writes. */
  @SuppressWarnings("unchecked")
  private void recordContents(Object value) {
    if (value instanceof Collection) {
      Collection<Object> live = (Collection<Object>) value;
      List<Object> saved = new ArrayList<>(live);
      undoSteps.add(
          () -> {
            if (!saved.equals(new ArrayList<>(live))) {
              live.clear();
              live.addAll(saved);
            }
          });
    } else if (value instanceof Map && !(value instanceof Properties)) {
      Map<Object, Object> live = (Map<Object, Object>) value;
      Map<Object, Object> saved = new LinkedHashMap<>(live);
      saved.values().stream().filter(Collection.class::isInstance).forEach(this::recordContents);
      undoSteps.add(
          () -> {
            if (!saved.equals(live)) {
              live.clear();
              live.putAll(saved);
            }
          });
    }
  }
}
