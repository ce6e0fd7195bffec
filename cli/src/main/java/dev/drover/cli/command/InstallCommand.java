package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.install.DialectManifests;
import dev.drover.cli.install.HubInstaller;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code drover install}: applies Drover's CRDs, Namespace and agent ClusterRole to the hub. */
@Command(name = "install", description = "Put Drover's CRDs, namespace and ClusterRoles on the hub. Safe to repeat.")
public final class InstallCommand extends HubCommand implements Runnable {
    /** Lists the values of {@code --dialect}. */
    static final class DialectNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return DialectSet.optional().stream().map(Dialect::name).iterator();
        }
    }

    @Option(
            names = "--dialect",
            paramLabel = "NAME[,NAME...]",
            completionCandidates = DialectNames.class,
            description = "Also install this dialect's CRDs: ${COMPLETION-CANDIDATES}. Can be repeated.")
    private List<String> dialects = new ArrayList<>();

    @Override
    public void run() {
        List<Dialect> known = DialectSet.optional();
        List<Dialect> chosen = dialects.stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(name -> find(known, name.strip()))
                .distinct()
                .toList();
        try (BlockingKubeClient hub = options.connect()) {
            HubInstaller installer = new HubInstaller(hub);
            installer.install(terminal());
            chosen.forEach(dialect -> new DialectManifests(installer, dialect).install(terminal()));
        }
    }

    private Dialect find(List<Dialect> known, String name) {
        String names = String.join(", ", known.stream().map(Dialect::name).toList());
        return known.stream()
                .filter(dialect -> dialect.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> usageError("unknown dialect '" + name + "' (known: " + names + ")"));
    }
}
