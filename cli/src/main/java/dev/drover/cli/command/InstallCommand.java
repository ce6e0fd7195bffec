package dev.drover.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.install.BundledManifests;
import dev.drover.cli.install.DialectManifests;
import dev.drover.cli.install.HubInstaller;
import dev.drover.cli.install.PullModeManifests;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.spi.Dialect;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code drover install}: applies Drover's CRDs, Namespace and agent ClusterRole to the hub. */
@Command(name = "install", description = "Put Drover's CRDs, namespace and agents' role on the hub. Safe to repeat.")
public final class InstallCommand extends HubCommand implements Runnable {
    /** The CRDs that every command needs. Those of {@link PullModeManifests} are needed only for pull edges. */
    static final List<String> PLURALS = List.of("edgeclusters", "propagations");

    @Option(
            names = "--dialect",
            paramLabel = "NAME[,NAME...]",
            completionCandidates = DialectNames.class,
            description = "Also install this dialect's CRDs: ${COMPLETION-CANDIDATES}. Can be repeated.")
    List<String> dialects = new ArrayList<>();

    @Override
    public void run() {
        List<Dialect> chosen = DialectNames.resolve(dialects, command);
        try (BlockingKubeClient hub = options.connect()) {
            Terminal terminal = terminal();
            install(hub, terminal);
            chosen.forEach(dialect -> new DialectManifests(new HubInstaller(hub), dialect).install(terminal));
        }
    }

    static void install(BlockingKubeClient hub, Terminal terminal) {
        HubInstaller installer = new HubInstaller(hub);
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Ownership.SYSTEM_NAMESPACE);
        installer.apply(namespace);
        PLURALS.forEach(plural -> installer.apply(BundledManifests.definition(plural)));
        PullModeManifests.Outcome pull = new PullModeManifests(installer).install();
        PLURALS.forEach(plural -> installer.awaitServed(BlockingKubeClient.API, plural));
        terminal.line("Installed EdgeCluster, Propagation" + pull.installed() + " and " + Ownership.SYSTEM_NAMESPACE
                + " on " + hub.address());
        pull.remark().ifPresent(terminal::line);
    }
}
