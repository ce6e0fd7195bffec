package dev.drover.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Show the edges, the policies and their problems.")
final class StatusCommand implements Runnable {
    enum Format {
        TEXT,
        JSON
    }

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default) or json.")
    Format format = Format.TEXT;

    @Override
    public void run() {
        try (Connection hub = options.connect()) {
            Overview overview = Overview.read(hub);
            if (format == Format.JSON) {
                command.commandLine().getOut().println(json(overview));
            } else {
                OverviewTables.print(overview, Terminal.of(command));
            }
        }
    }

    /** ASCII only, so that it means the same in any locale and holds no control character. */
    static String json(Overview overview) {
        try {
            return JsonMapper.builder()
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .build()
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(overview);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
