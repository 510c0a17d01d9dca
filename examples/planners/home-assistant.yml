# Home Assistant tests the integrations that changed, a job for each. It runs the whole suite instead when the core
# changed, or when no integration did.
version: 1
discover:
  folders:
    - {root: "homeassistant/components/*", marker: __init__.py, extra_paths: "tests/components/{name}/"}
packages:
  untested: {tasks: {test: false}}
tasks:
  build: false
  test: {inputs: [source], unless: [core]}
unowned: none
repo_tasks:
  elsewhere: {always: true, if_unchanged: "{homeassistant,tests}/components/*/"}
  core:
    paths:
      - "homeassistant/{*.py,package_constraints.txt}"
      - "homeassistant/{auth,helpers,scripts,util}/"
      - "{codecov.yaml,mypy.ini,pyproject.toml,requirements*.txt,script/licenses.py,setup.cfg}"
      - "{.github/workflows,pylint}/"
      - "tests/{*.py,components/conftest.py,components/light/common.py}"
      - "tests/{auth,backports,hassfest,helpers,mock,pylint,scripts,test_util,testing_config,util}/"
      - "tests/components/{diagnostics,history,logbook,recorder,repairs,sensor}/"
      # The platforms and services that many integrations build on.
      - "homeassistant/components/{ai_task,air_quality,alarm_control_panel,alexa,analytics,application_credentials}/"
      - "homeassistant/components/{assist_pipeline,assist_satellite,auth,automation,backup,binary_sensor,blueprint}/"
      - "homeassistant/components/{bluetooth,button,calendar,camera,climate,cloud,config,configurator,conversation}/"
      - "homeassistant/components/{cover,date,datetime,demo,device_automation,device_tracker,dhcp,diagnostics}/"
      - "homeassistant/components/{discovery,energy,event,fan,ffmpeg,frontend,geo_location,google_assistant,group}/"
      - "homeassistant/components/{hassio,homeassistant,homeassistant_hardware,http,humidifier,image}/"
      - "homeassistant/components/{image_processing,infrared,input_boolean,input_button,input_datetime,input_number}/"
      - "homeassistant/components/{input_select,input_text,labs,lawn_mower,light,llm,lock,logbook,logger,lovelace}/"
      - "homeassistant/components/{media_player,media_source,mjpeg,modbus,mqtt,network,notify,number,onboarding,otp}/"
      - "homeassistant/components/{persistent_notification,person,radio_frequency,recorder,recovery_mode,remote}/"
      - "homeassistant/components/{repairs,scene,script,select,sensor,shopping_list,siren,ssdp,stream,stt,sun}/"
      - "homeassistant/components/{switch,system_health,tag,template,text,time,timer,todo,trace,tts,update,usb}/"
      - "homeassistant/components/{vacuum,valve,wake_word,water_heater,weather,webhook,websocket_api,zeroconf,zone}/"
matrices:
  pytest-full: {tasks: [core, elsewhere], per: row, axes: {group: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}}
  pytest-partial: {tasks: test}
overrides:
  - {label: ci-full-run, force: core}
