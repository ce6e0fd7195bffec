package dev.drover.cli.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.drover.cli.terminal.Terminal;
import dev.drover.preview.PlanResult;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -o} flag, which prints a command's result as text or JSON. */
public final class OutputOption {
    enum Format {
        TEXT,
        JSON
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default) or json.")
    private Format format = Format.TEXT;

    public boolean isJson() {
        return format == Format.JSON;
    }

    public void print(Object data, Consumer<Terminal> asText) {
        if (format == Format.JSON) {
            command.commandLine().getOut().println(json(data));
        } else {
            asText.accept(Terminal.of(command));
        }
    }

    /** Prints what the plan could not determine. */
    public void printWarnings(PlanResult plan) {
        printNotes(PlanText.warnings(plan));
    }

    /** Prints lines after the text, or on stderr beside JSON. */
    public void printNotes(List<String> lines) {
        Terminal terminal = format == Format.JSON ? Terminal.ofErrors(command) : Terminal.of(command);
        if (format == Format.TEXT && !lines.isEmpty()) {
            terminal.blank();
        }
        lines.forEach(terminal::line);
    }

    /** Writes ASCII only, so that the output means the same in any locale and holds no control character. */
    static String json(Object data) {
        try {
            return jsonWriter().writeValueAsString(data);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ObjectWriter jsonWriter() {
        Separators separators = Separators.createDefaultInstance().withArrayEmptySeparator("");
        return JsonMapper.builder()
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build()
                .writer(new DefaultPrettyPrinter(separators));
    }
}
