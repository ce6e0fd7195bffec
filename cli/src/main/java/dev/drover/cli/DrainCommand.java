package dev.drover.cli;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(name = "drain", description = "Withdraw every copy from an edge, until it is uncordoned.")
final class DrainCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Parameters(paramLabel = "NAME", description = "The edge.")
    String name;

    @Option(names = "--wait", description = "Return only when the edge holds no copy.")
    boolean wait;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "10m",
            converter = Time.class,
            description = "How long --wait waits, as in 90s or 1h30m. Default: 10m.")
    Duration timeout;

    @Override
    public void run() {
        Names.requireEdge(name);
        Terminal terminal = Terminal.of(command);
        try (Connection hub = options.connect()) {
            Edges edges = new Edges(hub);
            edges.drain(name);
            terminal.line(name + " is draining");
            if (wait) {
                edges.awaitDrained(name, timeout);
                terminal.line(name + " is drained");
            }
        }
    }

    /** A time as kubectl spells it. */
    static final class Time implements ITypeConverter<Duration> {
        private static final Duration LONGEST = Duration.ofDays(365);

        @Override
        public Duration convert(String text) {
            Duration time;
            try {
                time = Duration.parse("PT" + text);
            } catch (DateTimeParseException e) {
                throw new TypeConversionException("'" + text + "' is not a time such as 90s, 5m or 1h30m");
            }
            if (time.toSeconds() < 1 || time.compareTo(LONGEST) > 0) {
                throw new TypeConversionException("'" + text + "' is not between a second and a year");
            }
            return time;
        }
    }
}
