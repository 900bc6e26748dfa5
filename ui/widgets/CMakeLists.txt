add_library(tessera_widgets STATIC
    actions.cpp
    background_task.cpp
    docks.cpp
    export_dialog.cpp
    file_commands.cpp
    file_dialogs.cpp
    file_filters.cpp
    file_saving.cpp
    file_watcher.cpp
    icons.cpp
    key_filter.cpp
    key_gestures.cpp
    key_sheet.cpp
    list_editor.cpp
    main_window.cpp
    message_bar.cpp
    model_reloader.cpp
    mouse_gestures.cpp
    number_editor.cpp
    overlay.cpp
    picture_dialog.cpp
    preferences.cpp
    scene_saver.cpp
    screen.cpp
    scrubber.cpp
    setting_editor.cpp
    statistics_panel.cpp
    viewport.cpp
    weight_editor.cpp)
set_target_properties(tessera_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(tessera_widgets PUBLIC tessera_document tessera_render Qt6::Widgets Qt6::OpenGLWidgets)
target_precompile_headers(tessera_widgets PRIVATE
    <QtWidgets> <QOpenGLWidget> <filesystem> <thread> <fmt/format.h> <glm/gtc/type_precision.hpp>)
