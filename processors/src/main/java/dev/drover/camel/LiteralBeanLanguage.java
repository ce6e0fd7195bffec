package dev.drover.camel;

import org.apache.camel.language.bean.BeanLanguage;

/**
 * Replaces Camel's bean language with one that takes the text on which a method is called literally. Simple hands that
 * text, and the call with its arguments filled in, to the bean language as options. Camel's own would expand {@code
 * {{…}}} in both, and read text that starts with {@code #} as the name of a bean, so a hub object could read Drover's
 * environment. Placeholders that are written in a route are resolved when the route is created, and still work.
 */
public final class LiteralBeanLanguage extends BeanLanguage {
    /** The name under which Camel looks for a replacement of the language in the registry. */
    public static final String REGISTRY_NAME = "bean-language";

    private static final int TARGET_OPTION = 1;
    private static final int METHOD_OPTION = 2;

    @Override
    protected <T> T property(Class<T> type, Object[] options, int index, Object defaultValue) {
        boolean mayBeData = options != null
                && (index == TARGET_OPTION || index == METHOD_OPTION)
                && index < options.length
                && options[TARGET_OPTION] != null;
        return mayBeData ? type.cast(options[index]) : super.property(type, options, index, defaultValue);
    }
}
