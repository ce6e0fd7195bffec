package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.terminal.Terminal;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectKind;
import dev.drover.spi.DialectKind.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Installs what one dialect needs on the hub: the CRDs of its kinds, and the default objects of a new CRD. */
public record DialectManifests(HubInstaller installer, Dialect dialect) {
    /** A running Drover takes a policy kind as the sign that the dialect is installed, so that kind goes last. */
    public void install(Terminal terminal) {
        List<DialectKind> left = define(kinds(kind -> kind.role() != Role.POLICY));
        define(kinds(kind -> kind.role() == Role.POLICY));
        terminal.line("Installed the dialect " + dialect.name() + ": "
                + kinds(kind -> !left.contains(kind)).stream()
                        .map(kind -> kind.kind().name())
                        .collect(Collectors.joining(", ")));
        left.forEach(kind -> terminal.line(HubInstaller.leftAlone(kind.kind().name())));
    }

    /** Installs the CRDs, waits until all are served, and returns the kinds whose CRD another project manages. */
    private List<DialectKind> define(List<DialectKind> kinds) {
        List<DialectKind> left = new ArrayList<>();
        for (DialectKind kind : kinds) {
            if (kind.role() == Role.THIRD_PARTY) {
                if (!installer.installThirdPartyCrd(definition(kind))) {
                    left.add(kind);
                }
            } else if (installer.apply(definition(kind))) {
                // Create the defaults at once: a rerun after an interruption would not know that the CRD is new.
                for (JsonNode object : BundledManifests.defaults(dialect.name(), kind.plural())) {
                    awaitServed(kind);
                    installer.create(object);
                }
            }
        }
        kinds.forEach(this::awaitServed);
        return left;
    }

    private void awaitServed(DialectKind kind) {
        String version = definition(kind).at("/spec/versions/0/name").asText();
        installer.awaitServed(kind.kind().apiVersion(version), kind.plural());
    }

    private JsonNode definition(DialectKind kind) {
        return BundledManifests.definition(dialect.name() + "/" + kind.plural());
    }

    private List<DialectKind> kinds(Predicate<DialectKind> test) {
        return dialect.kinds().stream().filter(test).toList();
    }
}
