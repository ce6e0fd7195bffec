package dev.drover.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Dialect;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "install", description = "Put Drover's CRDs, namespace and agents' role on the hub. Safe to repeat.")
final class InstallCommand implements Runnable {
    /** The kinds without which no command works. Those of {@link PullParts} are needed only for pull edges. */
    static final List<String> PLURALS = List.of("edgeclusters", "propagations");

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Option(
            names = "--dialect",
            paramLabel = "NAME[,NAME...]",
            completionCandidates = DialectNames.class,
            description = "Also install this dialect's CRDs: ${COMPLETION-CANDIDATES}. Can be repeated.")
    List<String> dialects = new ArrayList<>();

    @Override
    public void run() {
        List<Dialect> chosen = DialectNames.resolve(dialects, command);
        try (Connection hub = options.connect()) {
            Terminal terminal = Terminal.of(command);
            install(hub, terminal);
            chosen.forEach(dialect -> new DialectParts(new Installer(hub), dialect).install(terminal));
        }
    }

    static void install(Connection hub, Terminal terminal) {
        Installer installer = new Installer(hub);
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Marks.SYSTEM_NAMESPACE);
        installer.apply(namespace);
        PLURALS.forEach(plural -> installer.apply(Manifests.definition(plural)));
        PullParts.Outcome pull = new PullParts(hub).install();
        PLURALS.forEach(plural -> installer.awaitServed(Connection.API, plural));
        terminal.line("Installed EdgeCluster, Propagation" + pull.installed() + " and " + Marks.SYSTEM_NAMESPACE
                + " on " + hub.address());
        pull.remark().ifPresent(terminal::line);
    }
}
