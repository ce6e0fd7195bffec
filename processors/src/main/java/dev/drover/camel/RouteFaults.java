package dev.drover.camel;

import dev.drover.model.DroverException;
import dev.drover.model.Text;
import java.util.List;
import java.util.Optional;

/** Traces a failure to start Camel back to the user's route file that caused it. */
final class RouteFaults {
    private RouteFaults() {}

    static RuntimeException blame(RuntimeException failure, List<UserRoutes.Source> sources) {
        Optional<UserRoutes.Source> culprit = Optional.empty();
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof DroverException clear
                    && clear.getMessage() != null
                    && clear.getMessage().startsWith("the route file")) {
                return clear;
            }
            String message = String.valueOf(each.getMessage());
            culprit = culprit.or(() -> sources.stream()
                    .filter(source -> message.contains(source.asResource().getLocation()))
                    .findFirst());
        }
        if (sources.isEmpty()) {
            return failure;
        }
        String cause = UserRoutes.describe(failure);
        return culprit.map(source -> source.broken(cause))
                .orElseGet(() -> new DroverException(
                        Text.oneLine("a route in " + sources.get(0).file().getParent() + " cannot start: " + cause)
                                + "; correct or remove it",
                        failure));
    }
}
