package hivenative.kernel;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.util.Collections;
import java.util.Locale;
import java.util.Scanner;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** This copy of the plugin: its version and its jar. */
public final class Release {
  /** From a file of its own, since a manifest does not survive being merged into a larger jar. */
  public static final String VERSION = readVersion();

  /** The jar that these classes came from. */
  public static final File JAR = locate();

  /** Such as {@code linux-x86_64}. */
  static final String PLATFORM =
      System.getProperty("os.name").toLowerCase(Locale.ROOT)
          + "-"
          + System.getProperty("os.arch").replace("amd64", "x86_64").replace("arm64", "aarch64");

  /**
   * Null if the jar has none. Found now, since the class loader may be closed when it is needed.
   */
  static final URL LIBRARY =
      Release.class.getResource("/hivenative/lib/" + PLATFORM + "/libhivenative.so");

  private static boolean classesLoaded;

  private Release() {}

  /**
   * Loads every class of the jar. Hive's pool of Kryo serializers keeps classes by name, so a later
   * session may be handed ours after their loader is closed and can load no more.
   */
  public static synchronized void loadAllClasses() {
    if (classesLoaded || !JAR.isFile()) {
      return;
    }
    classesLoaded = true;
    try (JarFile jar = new JarFile(JAR)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.startsWith("hivenative/") && name.endsWith(".class")) {
          loadIfLinkable(name.substring(0, name.lastIndexOf('.')).replace('/', '.'));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void loadIfLinkable(String name) {
    try {
      Class.forName(name, false, Release.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError ignored) {
      // It extends a class that this version of Hive lacks, so nothing here will use it.
    }
  }

  private static String readVersion() {
    try {
      URLConnection connection = Release.class.getResource("/hivenative/VERSION").openConnection();
      connection.setUseCaches(false);
      try (Scanner text = new Scanner(connection.getInputStream(), "UTF-8")) {
        return text.next();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static File locate() {
    try {
      return new File(Release.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException | IllegalArgumentException e) {
      return new File(Release.class.getProtectionDomain().getCodeSource().getLocation().getPath());
    }
  }
}
