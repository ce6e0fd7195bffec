package dev.drover.cli.command;

import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Lists and resolves the values of {@code install --dialect}. */
final class DialectNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return DialectSet.optional().stream().map(Dialect::name).iterator();
    }

    /** Each dialect once, in the order in which they are first named. */
    static List<Dialect> resolve(List<String> values, CommandSpec command) {

        return values.stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(name -> find(name.strip(), command))
                .distinct()
                .toList();
    }

    private static Dialect find(String name, CommandSpec command) {
        return DialectSet.optional().stream()
                .filter(dialect -> dialect.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        command.commandLine(),
                        "unknown dialect '" + name + "' (known: " + String.join(", ", new DialectNames()) + ")"));
    }
}
