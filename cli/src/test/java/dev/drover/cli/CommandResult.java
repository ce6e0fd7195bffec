package dev.drover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** The exit code and output of a CLI command that ran in this JVM. */
public record CommandResult(int code, String out, String err) {
    public static CommandResult of(Map<String, String> env, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Drover.commandLine(env)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new CommandResult(code, out.toString(), err.toString());
    }

    public void assertFails(int expected, String... words) {
        assertThat(err).startsWith("drover: ").hasLineCount(1).contains(words);
        assertThat(code).isEqualTo(expected);
    }
}
