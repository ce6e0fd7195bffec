package dev.drover.camel;

import dev.drover.model.DroverException;
import dev.drover.model.Text;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.model.Model;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;

/** Traces a failure to start Camel back to the user's route file that caused it. */
final class RouteFaults {
    private RouteFaults() {}

    static RuntimeException blame(RuntimeException failure, CamelContext context, List<UserRoutes.Source> sources) {
        if (failure instanceof DroverException || sources.isEmpty()) {
            return failure;
        }
        String cause = find(NoSuchEndpointException.class, failure)
                .map(missing -> "there is no component for " + missing.getUri().replaceFirst(":.*", ":")
                        + " here or in DROVER_LIB")
                .orElseGet(() -> UserRoutes.describe(failure));
        Optional<String> location = find(FailedToCreateRouteException.class, failure)
                .map(FailedToCreateRouteException::getRouteId)
                .or(() -> find(FailedToStartRouteException.class, failure).map(FailedToStartRouteException::getRouteId))
                .map(context.getCamelContextExtension().getContextPlugin(Model.class)::getRouteDefinition)
                .map(RouteDefinition::getResource)
                .map(Resource::getLocation);
        return sources.stream()
                .filter(source -> location.filter(source.asResource().getLocation()::equals)
                        .isPresent())
                .findFirst()
                .map(source -> source.broken(cause))
                .orElseGet(() -> new DroverException(
                        Text.oneLine("a route in " + sources.get(0).file().getParent() + " cannot start: " + cause)
                                + "; correct or remove it",
                        failure));
    }

    private static <T> Optional<T> find(Class<T> type, Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}
