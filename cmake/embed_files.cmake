# Writes each text file of FOLDER to OUTPUT as a C++ initialiser, {"name", "text"}.
# Usage: cmake -DFOLDER=... -DOUTPUT=... -P embed_files.cmake
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.css ${FOLDER}/*.html ${FOLDER}/*.js)
set(initialisers "")
foreach(name ${names})
  file(READ ${FOLDER}/${name} text)
  string(APPEND initialisers "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${initialisers}")
