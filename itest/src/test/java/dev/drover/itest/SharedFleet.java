package dev.drover.itest;

import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives all test classes one {@link Fleet}, which JUnit closes at the end, and prints Drover's log on a failure. */
final class SharedFleet implements ParameterResolver, AfterEachCallback {
    /** For a class that starts a fleet of its own: ends the shared one first. */
    static final class Ended implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            Optional.ofNullable(store(context).remove(Fleet.class, Fleet.class)).ifPresent(Fleet::close);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Fleet.class;
    }

    @Override
    public Fleet resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return store(context).getOrComputeIfAbsent(Fleet.class, key -> new Fleet(), Fleet.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException().isPresent()) {
            Optional.ofNullable(store(context).get(Fleet.class, Fleet.class))
                    .ifPresent(fleet -> System.err.printf(
                            "Drover's log during %s:%n%s%n", context.getDisplayName(), fleet.drover.log()));
        }
    }

    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.create(SharedFleet.class));
    }
}
