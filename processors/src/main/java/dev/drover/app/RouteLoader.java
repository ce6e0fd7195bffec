package dev.drover.app;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.spi.DialectSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.FailedToStartRouteException;
import org.apache.camel.NoSuchEndpointException;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.model.Model;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** Loads the dialects' and the user's route files into Camel, and names the file that a failure to start came from. */
final class RouteLoader {
    private RouteLoader() {}

    static void load(CamelContext context, DialectSet dialects, List<UserRouteReader.Source> sources) {
        for (String dialect : dialects.names()) {
            load(
                    context,
                    ResourceHelper.resolveResource(context, "classpath:drover/routes/" + dialect + ".yaml"),
                    IllegalStateException::new);
        }
        sources.forEach(source -> load(context, source.asResource(), source::broken));
    }

    private static void load(CamelContext context, Resource file, Function<String, RuntimeException> fault) {
        List<RouteDefinition> before = new ArrayList<>(model(context).getRouteDefinitions());
        try {
            PluginHelper.getRoutesLoader(context).loadRoutes(file);
        } catch (Exception e) {
            throw fault.apply(UserRouteReader.describe(e));
        }
        // Camel silently lets a route replace another of the same id.
        before.removeAll(model(context).getRouteDefinitions());
        if (!before.isEmpty()) {
            throw fault.apply("the route id " + before.get(0).getId() + " is taken");
        }
    }

    private static Model model(CamelContext context) {
        return context.getCamelContextExtension().getContextPlugin(Model.class);
    }

    static RuntimeException attributeToFile(
            Throwable failure, CamelContext context, List<UserRouteReader.Source> sources) {
        if (failure instanceof DroverException || sources.isEmpty()) {
            return RuntimeCamelException.wrapRuntimeException(failure);
        }
        String cause = find(NoSuchEndpointException.class, failure)
                .map(missing -> "there is no component for " + missing.getUri().replaceFirst(":.*", ":")
                        + " here or in DROVER_LIB")
                .or(() -> find(StackOverflowError.class, failure).map(overflow -> "an expression is nested too deeply"))
                .orElseGet(() -> UserRouteReader.describe(failure));
        Optional<String> location = find(FailedToCreateRouteException.class, failure)
                .map(FailedToCreateRouteException::getRouteId)
                .or(() -> find(FailedToStartRouteException.class, failure).map(FailedToStartRouteException::getRouteId))
                .map(model(context)::getRouteDefinition)
                .map(RouteDefinition::getResource)
                .map(Resource::getLocation);
        return sources.stream()
                .filter(source -> location.filter(source.asResource().getLocation()::equals)
                        .isPresent())
                .findFirst()
                .map(source -> source.broken(cause))
                .orElseGet(() -> new DroverException(
                        MessageText.oneLine(
                                        "a route in " + sources.get(0).file().getParent() + " cannot start: " + cause)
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
