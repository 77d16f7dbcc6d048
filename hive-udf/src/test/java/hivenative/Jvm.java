package hivenative;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Runs a test's main class in a JVM of its own, with the built jar in place of the classes. */
public final class Jvm {
  public static final File JAR = new File(System.getProperty("project.jar"));

  private Jvm() {}

  /** The tests' class path without the plugin. */
  public static List<String> classPathWithoutPlugin() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.endsWith("/target/classes") && !entry.endsWith("/build/resources"))
        .collect(Collectors.toList());
  }

  /** Returns what it printed. {@code wrapper} is a command that runs the rest of its arguments. */
  public static String run(
      List<String> wrapper, List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(Arrays.asList("-Xcheck:jni", "-XX:TieredStopAtLevel=1", "-cp"));
    command.add(
        JAR + File.pathSeparator + String.join(File.pathSeparator, classPathWithoutPlugin()));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(Arrays.asList(arguments));
    Path output = Files.createTempFile("jvm", ".txt");
    try {
      new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(output.toFile())
          .start()
          .waitFor();
      return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
    } finally {
      Files.delete(output);
    }
  }
}
