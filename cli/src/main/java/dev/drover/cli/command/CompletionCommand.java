package dev.drover.cli.command;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code drover completion}: prints the shell completion script that picocli generates. */
@Command(
        name = "completion",
        description = "Print a script that completes commands and flags in bash and zsh.",
        footer = {"", "To use it: source <(drover completion)"})
public final class CompletionCommand extends BaseCommand implements Runnable {
    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        out.print(AutoComplete.bash(command.root().name(), command.root().commandLine()));
        out.flush();
    }
}
