package dev.drover.itest.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a top-level test class, with the classes nested in it, a fleet of its own that runs these versions. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface KubernetesVersions {
    /** The versions, as {@code drover sandbox up --kubernetes-version} takes them, such as {@code hub=1.29.4}. */
    String[] value();
}
