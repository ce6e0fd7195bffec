package dev.drover.cli.terminal;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;

/**
 * How this CLI was started, so that the commands that it suggests can be pasted into the user's shell.
 *
 * @param command what to type to run the CLI again, quoted for a shell
 * @param examples the folder of the examples, as seen from the working directory
 */
public record LauncherInfo(String command, Path examples) {
    public static LauncherInfo current() {
        return of(System.getProperties());
    }

    public static String version() {
        return Objects.requireNonNullElse(LauncherInfo.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    /** The launcher sets the two {@code drover.} properties. */
    static LauncherInfo of(Properties system) {
        Path here = Path.of(system.getProperty("user.dir"));
        Path examples = here.resolve(system.getProperty("drover.home", "")).resolve("config/examples");
        return new LauncherInfo(command(system), examples.startsWith(here) ? here.relativize(examples) : examples);
    }

    private static String command(Properties system) {
        String launcher = system.getProperty("drover.launcher");
        if (launcher != null) {
            return launcher.equals("kubectl-drover") ? "kubectl drover" : Terminal.quoted(launcher);
        }
        String classPath = system.getProperty("java.class.path");
        return classPath.matches("[^:]*\\.jar") ? "java -jar " + Terminal.quoted(classPath) : "drover";
    }

    /** A line that runs one of Drover's commands. */
    public String line(String arguments) {
        return command + " " + arguments;
    }

    /** The path of an example, ready for a shell. */
    public String example(String name) {
        return Terminal.quoted(examples.resolve(name));
    }
}
