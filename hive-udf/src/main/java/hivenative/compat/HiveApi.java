package hivenative.compat;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Calls into Hive that would not link on every version. Between 3.1 and 4.0 many accessors changed
 * only from ArrayList to List, which a compiled call cannot follow and a call by name can.
 */
public final class HiveApi {
  private HiveApi() {}

  /** Calls the public method of this name that takes these arguments; on a class, a static one. */
  @SuppressWarnings("unchecked")
  public static <T> T call(Object target, String name, Object... arguments) {
    Method method = find(target, name, arguments);
    if (method == null) {
      throw new IllegalStateException(classOf(target).getName() + " has no method " + name);
    }
    try {
      return (T) method.invoke(target instanceof Class ? null : target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(name + " failed: " + e.getCause(), e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether {@link #call} would find the method. */
  public static boolean has(Object target, String name, Object... arguments) {
    return find(target, name, arguments) != null;
  }

  /** The list that a getter returns, such as {@code list(groupBy, "getKeys")}. */
  public static <T> List<T> list(Object target, String getter) {
    return call(target, getter);
  }

  /** A copy of a plan descriptor that shares its fields' values. Hive's clone() drops some. */
  @SuppressWarnings("unchecked")
  public static <T> T shallowCopy(T original) {
    try {
      T copy = (T) original.getClass().getConstructor().newInstance();
      for (Class<?> type = original.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers())) {
            field.setAccessible(true);
            field.set(copy, field.get(original));
          }
        }
      }
      return copy;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Readies expressions that have come to a task in its plan. */
  public static void initialize(VectorExpression[] expressions, Configuration conf)
      throws HiveException {
    if (has(VectorExpression.class, "doTransientInit", expressions, conf)) {
      VectorExpression.doTransientInit(expressions, conf);
    } else {
      call(VectorExpression.class, "doTransientInit", (Object) expressions);
    }
  }

  private static Class<?> classOf(Object target) {
    return target instanceof Class ? (Class<?>) target : target.getClass();
  }

  private static Method find(Object target, String name, Object[] arguments) {
    for (Method method : classOf(target).getMethods()) {
      if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
        return method;
      }
    }
    return null;
  }

  private static boolean accepts(Class<?>[] types, Object[] arguments) {
    boolean accepted = types.length == arguments.length;
    for (int i = 0; accepted && i < types.length; i++) {
      accepted =
          arguments[i] == null || types[i].isPrimitive() || types[i].isInstance(arguments[i]);
    }
    return accepted;
  }
}
